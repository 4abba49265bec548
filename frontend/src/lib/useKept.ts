import { useEffect, useState } from "react";

/** Keep a value for this tab, across pages and reloads. */
export function keep(key: string, value: unknown): void {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    sessionStorage.removeItem(key); // too large to keep, and an older value must not come back in its place
  }
}

export function useKept<Value>(key: string, initial: Value) {
  const [value, setValue] = useState<Value>(() => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? initial);
  useEffect(() => keep(key, value), [key, value]);
  return [value, setValue] as const;
}
