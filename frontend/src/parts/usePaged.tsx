import { useState } from "react";
import { counted } from "../lib/format";
import { Stepper } from "./Stepper";

const ROWS = 50;

/** A long list, a page at a time, with the footer that turns the pages. A new filter starts again at the first. */
export function usePaged<Row>(all: Row[], noun: string, filter: string) {
  const [place, setPlace] = useState({ filter, page: 1 });
  const pages = Math.max(1, Math.ceil(all.length / ROWS));
  const page = place.filter === filter ? Math.min(place.page, pages) : 1;
  const footer = (
    <div className="bar row apart">
      <small role="status">{all.length ? counted(all.length, noun) : `No ${noun} matches.`}</small>
      {pages > 1 && <Stepper noun="page" at={page} of={pages} onChange={(page) => setPlace({ filter, page })} />}
    </div>
  );
  return { rows: all.slice((page - 1) * ROWS, page * ROWS), footer };
}
