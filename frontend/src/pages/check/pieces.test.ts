import { expect, test } from "vitest";
import type { Claim } from "../../api/types";
import { piecesOf } from "./pieces";

test("a figure inside a claim in words keeps its own mark, after an emoji too", () => {
  const [words, figure] = [
    { start: 2, end: 23 },
    { start: 13, end: 15 },
  ] as Claim[];
  expect(piecesOf("📈 Sales rose 5% on mix. End", [words, figure] as Claim[])).toEqual([
    { text: "📈 ", claim: undefined, isLast: false },
    { text: "Sales rose ", claim: words, isLast: false },
    { text: "5%", claim: figure, isLast: true },
    { text: " on mix.", claim: words, isLast: true },
    { text: " End", claim: undefined, isLast: true },
  ]);
});
