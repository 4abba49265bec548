import type { Entry } from "../api/types";

const LOCALE = "en-US"; // as the filings and the answers are written
const SUFFIXES: Record<string, string> = { percent: "%", days: " days", years: " years", shares: " shares" };
const SYMBOLS: Record<string, string> = { USD: "$", GBP: "£", EUR: "€", JPY: "¥" };

function withUnit(digits: string, unit: string | null): string {
  const currency = unit?.match(/^[A-Z]{3}/)?.[0];
  const symbol = currency ? (SYMBOLS[currency] ?? `${currency} `) : "";
  const suffix = unit?.endsWith("/share") ? "/share" : (SUFFIXES[unit ?? ""] ?? "");
  return `${digits.startsWith("-") ? "−" : ""}${symbol}${digits.replace("-", "")}${suffix}`;
}

/** Every digit of a value. It is formatted from its string, so it never passes through a float. */
export function exact(value: string, unit: string | null, maximumFractionDigits = 20): string {
  const minimumFractionDigits = value.includes(".") && /^[A-Z]{3}/.test(unit ?? "") ? 2 : 0; // cents
  const format = new Intl.NumberFormat(LOCALE, { minimumFractionDigits, maximumFractionDigits });
  return withUnit(format.format(value as `${number}`), unit);
}

/** Values of one unit, rounded for a chart, all in one scale. */
export function rounded(values: string[], unit: string | null): string[] {
  const sizes = values.map((value) => Math.abs(Number(value))).filter(Boolean);
  const [power, letter] = Math.max(...sizes) < 1e7 ? [0, ""] : Math.min(...sizes) < 1e10 ? [6, "M"] : [9, "B"];
  const smallest = Math.min(...sizes) / 10 ** power;
  const usual = unit === "ratio" || unit?.endsWith("/share") ? 2 : 1;
  const most = Math.min(8, Math.max(usual, 1 - Math.floor(Math.log10(smallest))));
  const areWhole = values.every((value) => Number.isInteger(Number(`${value}e-${power}`)));
  const decimals = areWhole ? 0 : most;
  const format = new Intl.NumberFormat(LOCALE, { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  return values.map((value) => withUnit(format.format(`${value}e-${power}` as `${number}`) + letter, unit));
}

export const count = (number: number) => number.toLocaleString(LOCALE);

export const counted = (number: number, noun: string) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

const DAY = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeZone: "UTC" });

export const day = (iso: string) => DAY.format(new Date(iso));

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const joined = (...parts: (string | number | false | null | undefined)[]) => parts.filter(Boolean).join(" · ");

export const describe = ({ profile }: Entry) =>
  joined(profile.company, profile.form, profile.period_end && day(profile.period_end));

/** Whether a text holds every one of some words, in any case. */
export function holds(text: string, words: string): boolean {
  const lower = text.toLowerCase();
  return words
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}
