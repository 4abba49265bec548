import type { Citation } from "../api/types";
import { joined } from "../lib/format";
import { useTrail } from "../viewer/trail";
import "./Sources.css";

/** Citations, each of which opens in the viewer. */
export function Sources({ citations, caption }: { citations: Citation[]; caption?: string[] }) {
  const { shown, open } = useTrail();
  return (
    <ul className="sources">
      {citations.map(({ id, kind, text, row, column, document, page }, at) => (
        <li key={at}>
          <button type="button" aria-current={id === shown} onClick={() => open({ leads: citations, at, caption })}>
            <span className="what">
              {row ? row.replaceAll(" > ", " › ") : <q>{text}</q>}
              <small>{joined(column, document, page && `page\u00a0${page}`, kind === "feed" && "data feed")}</small>
            </span>
            {row && <span className="printed">{text}</span>}
          </button>
        </li>
      ))}
    </ul>
  );
}
