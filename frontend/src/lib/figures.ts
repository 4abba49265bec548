/** Find the figures in an answer's words, so that each can open its source. */

import type { Answer, Citation } from "../api/types";

export interface Figure {
  start: number;
  text: string;
  digits: string; // without sign or commas
  power: number; // of its scale word
  hasUnit: boolean;
}

const POWERS: Record<string, number> = { thousand: 3, million: 6, billion: 9, trillion: 12 };
const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}";
const FIGURE = new RegExp(
  String.raw`(?<![\w.,])(?<!${MONTH} (?=\d\d?\b))-?(?<currency>[$£€¥] ?|(?:${Intl.supportedValuesOf("currency").join("|")}) )?` +
    String.raw`(?<digits>(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)(?!\w|-[A-Z]|[.,]\d)` +
    `(?: (?<scale>${Object.keys(POWERS).join("|")}))?` +
    String.raw`(?<unit>%| (?:percentage points|basis points|per share|shares|days|years|times)\b)?`,
  "g",
);

export function figuresIn(text: string): Figure[] {
  return [...text.matchAll(FIGURE)].flatMap(({ 0: whole, index, groups = {} }) => {
    const { currency, digits = "", scale = "", unit } = groups;
    const hasUnit = Boolean(currency || scale || unit);
    if (!hasUnit && /^(19|20)\d\d$/.test(digits)) return [];
    return [{ start: index, text: whole, digits: digits.replaceAll(",", ""), power: POWERS[scale] ?? 0, hasUnit }];
  });
}

const significant = (digits: string) => digits.replace(/\D/g, "").replace(/^0+|0+$/g, "");

/** The one year that is named in the clause around an offset. Each value of a series has a clause of its own. */
export function yearAt(text: string, offset = 0): string | undefined {
  const clause = text.split(";")[text.slice(0, offset).split(";").length - 1];
  const years = [...new Set(clause?.match(/(?<!\d)(?:19|20)\d\d(?!\d)/g))];
  return years.length === 1 ? years[0] : undefined;
}

/** The position of the citation that prints some digits, or -1. With `rescaled`, 1,284.6 is also 1,284,600. */
function printedIn(citations: Citation[], digits: string, rescaled: boolean, year?: string): number {
  const position = (same: (printed: string) => boolean) => {
    const printing = citations.filter(({ text }) => figuresIn(text).some((figure) => same(figure.digits)));
    const best = printing.find(({ column }) => year && column?.includes(year)) ?? printing[0];
    return best ? citations.indexOf(best) : -1;
  };
  const plain = position((printed) => printed === digits);
  return plain < 0 && rescaled ? position((printed) => significant(printed) === significant(digits)) : plain;
}

/**
 * Which citation a figure opens: the one that prints it, or else the first in the step that works it out, or -1.
 * Its year tells equal figures apart.
 */
export function originOf(
  figure: string | undefined,
  { citations, steps }: Pick<Answer, "citations" | "steps">,
  year?: string,
): number {
  const [own] = figuresIn(figure ?? "");
  if (!own) return -1;
  const giving = steps.filter((step) => significant(figuresIn(step).at(-1)?.digits ?? "") === significant(own.digits));
  const step = giving.find((step) => year && step.includes(year)) ?? giving[0] ?? "";
  const positions = [own, ...figuresIn(step)].map(({ digits, power }) => printedIn(citations, digits, power > 0, year));
  return positions.find((position) => position >= 0) ?? -1;
}

/** An answer's value as its text spells it, so that the two cannot differ in scale, rounding or unit. */
export function headline({ value, text }: Pick<Answer, "value" | "text">): string | undefined {
  if (value === null) return undefined;
  if (value === "yes" || value === "no") return value === "yes" ? "Yes" : "No";
  const size = Math.abs(Number(value));
  const fitting = figuresIn(text).filter(({ digits, power, text }) => {
    const step = 10 ** (text.endsWith("basis points") ? -2 : power);
    const lastDigit = step / 10 ** (digits.split(".")[1]?.length ?? 0);
    return Math.abs(Number(digits) * step - size) <= lastDigit * 0.5001;
  });
  const figure = fitting.find(({ hasUnit }) => hasUnit) ?? fitting[0];
  return figure && `${value.startsWith("-") ? "−" : ""}${figure.text.replace(/^-/, "")}`;
}
