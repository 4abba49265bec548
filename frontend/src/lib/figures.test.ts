import { expect, test } from "vitest";
import type { Citation } from "../api/types";
import { figuresIn, headline, originOf, yearAt } from "./figures";
import { exact, rounded } from "./format";

test("dates, years, quarters and forms are not figures", () => {
  const text =
    "In its 10-K for Q4 FY2024, at December 31, 2024: CHF 1,204.5 million, -$0.17 per share, 4,350 and 38.0%.";
  expect(figuresIn(text).map((figure) => figure.text)).toEqual([
    "CHF 1,204.5 million",
    "-$0.17 per share",
    "4,350",
    "38.0%",
  ]);
});

test.each([
  ["37.9962", "The margin for fiscal 2024 was 38.0%.", "38.0%"],
  ["-5250000", "Sales fell by $5.3 million from 2023 to 2024 ($80 million to $74.8 million).", "−$5.3 million"],
  ["1.3", "The margin rose by 1.3 percentage points (36.7% to 38.0%).", "1.3 percentage points"],
  ["1.3", "The margin rose by 130 basis points.", "130 basis points"],
  ["12", "Sales for the 12 months rose 12.0%.", "12.0%"],
  ["yes", "Yes. Sales rose.", "Yes"],
  ["7", "Sales were $700.", undefined],
])("the headline of %s is as the text spells it", (value, text, expected) => {
  expect(headline({ value, text })).toBe(expected);
});

test.each([
  ["$1,284.6 million", 0],
  ["1,284.6", -1],
  ["2,000", 1],
  ["2", 2],
  ["-25.0%", 1],
  ["7.5%", -1],
])("%s opens the citation that prints it, or that it was worked out from", (figure, position) => {
  const citations = [{ text: "$1,284,600" }, { text: "(2,000)" }, { text: "We had 2 plants." }] as Citation[];
  expect(originOf(figure, { citations, steps: ["margin = loss / sales = (-2,000) / 8,000 = -25.0%"] })).toBe(position);
});

test("of equal figures in a series, each opens its own year's cell", () => {
  const citations = ["2023", "2024"].flatMap((column) => ["480", "$1,200"].map((text) => ({ text, column })));
  const steps = ["fiscal 2023 = 480 / 1,200 = 40%", "fiscal 2024 = 480 / 1,200 = 40%"];
  const answer = { citations: citations as Citation[], steps };
  const opened = (text: string) => figuresIn(text).map((each) => originOf(each.text, answer, yearAt(text, each.start)));
  expect(opened("Gross margin: fiscal 2023, 40%; fiscal 2024, 40%.")).toEqual([0, 2]);
  expect(steps.map(opened)).toEqual([
    [0, 1, 0],
    [2, 3, 2],
  ]);
  expect(yearAt("from fiscal 2023 to fiscal 2024")).toBeUndefined();
});

test("a value keeps digits that a float would lose", () => {
  expect(exact("-9007199254740993.25", "USD")).toBe("−$9,007,199,254,740,993.25");
  expect(exact("1.7", "USD/share")).toBe("$1.70/share");
});

test("a chart's values share a scale, in which the smallest still shows", () => {
  expect(rounded(["1065800000", "-96000000"], "USD")).toEqual(["$1,065.8M", "−$96.0M"]);
  expect(rounded(["391035000000", "383285000000"], "EUR")).toEqual(["€391.0B", "€383.3B"]);
  expect(rounded(["0.04", "12.5"], "percent")).toEqual(["0.040%", "12.500%"]);
  expect(rounded(["0", "0"], "count")).toEqual(["0", "0"]);
});
