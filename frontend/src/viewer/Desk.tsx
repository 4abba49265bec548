import { Crosshair, ZoomIn, ZoomOut } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "react";
import type { Source } from "../api/types";
import { useKept } from "../lib/useKept";
import { Problem } from "../parts/Notice";
import { Stepper } from "../parts/Stepper";
import { MarkupSheet, PdfSheet } from "./Sheet";

const LEAST_LEGIBLE = 540; // pixels across a page; on a narrower screen it scrolls
const MARGINS = 32;
const ZOOM_STEP = 1.25;

/** A document's pages, starting at the source's own. */
export function Desk({ id, source }: { id: string; source: Source }) {
  const [page, setPage] = useState(source.page);
  const [zoom, setZoom] = useKept(`zoom of ${source.format}`, 0);
  const [room, setRoom] = useState(0);
  const [failed, setFailed] = useState<number>();
  const desk = useRef<HTMLElement>(null);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRoom(entry?.contentRect.width ?? 0));
    observer.observe(desk.current as HTMLElement);
    return () => observer.disconnect();
  }, []);

  function turnTo(number: number) {
    setPage(number);
    setFailed(undefined);
    desk.current?.scrollTo(0, 0);
  }

  const Sheet = source.format === "pdf" ? PdfSheet : MarkupSheet;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section className="desk" ref={desk} tabIndex={0} aria-label="The filing's page">
        {failed === page ? (
          <Problem error={new Error(`Page ${page} could not be shown.`)} />
        ) : (
          <Sheet
            key={page}
            url={`/app/sources/${id}/pages/${page}`}
            title={`Page ${page} of ${source.document}`}
            width={Math.max(room - MARGINS, LEAST_LEGIBLE) * ZOOM_STEP ** zoom}
            rectangles={source.rectangles.filter((rectangle) => rectangle.page === page)}
            onError={() => setFailed(page)}
          />
        )}
      </section>
      <footer>
        <Stepper noun="page" at={page} of={source.pages} onChange={turnTo} />
        {page !== source.page && (
          <button
            type="button"
            className="icon"
            aria-label="Back to the highlight"
            title="Back to the highlight"
            onClick={() => {
              turnTo(source.page);
              desk.current?.focus();
            }}
          >
            <Crosshair />
          </button>
        )}
        <small className="clipped">{source.format === "rebuilt" && "Set out as it was read"}</small>
        <button type="button" className="icon" aria-label="Zoom out" onClick={() => setZoom(Math.max(zoom - 1, -3))}>
          <ZoomOut />
        </button>
        <button type="button" className="icon" aria-label="Zoom in" onClick={() => setZoom(Math.min(zoom + 1, 5))}>
          <ZoomIn />
        </button>
      </footer>
    </>
  );
}
