import { useSyncExternalStore } from "react";

/** The address of a page, and perhaps of one thing on it. */
export const linkTo = (page: string, item?: string) => `#/${page}${item ? `/${encodeURIComponent(item)}` : ""}`;

export function go(page: string, item?: string): void {
  location.hash = linkTo(page, item);
}

function subscribe(onChange: () => void) {
  addEventListener("hashchange", onChange);
  return () => removeEventListener("hashchange", onChange);
}

export function useRoute(): { page: string; item?: string } {
  const [, page = "", item] = useSyncExternalStore(subscribe, () => location.hash).split("/");
  try {
    return { page, item: item ? decodeURIComponent(item) : undefined };
  } catch {
    return { page, item };
  }
}
