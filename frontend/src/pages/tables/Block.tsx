import type { TableBlock } from "../../api/types";
import { capital, day, joined } from "../../lib/format";
import { Worded } from "../../parts/Notice";
import { useTrail } from "../../viewer/trail";

type Row = TableBlock["rows"][number];

/** What a row's cells all end in, such as "thousand", is said once, beside its name. */
function scaleOf(row: Row): string | undefined {
  const filled = row.cells.filter((cell) => cell.value !== null);
  const scales = new Set(filled.map((cell) => cell.text.match(/ (thousand|million|billion|trillion)$/)?.[1]));
  return scales.size === 1 ? [...scales][0] : undefined;
}

/** One company's part of a table. */
export function Block({ block }: { block: TableBlock }) {
  const { open } = useTrail();
  const cells = block.rows.flatMap((row) => row.cells);
  const reasons = [...new Set(cells.flatMap((cell) => cell.reason ?? []))];
  const house = new Set(cells.flatMap((cell) => cell.notes.filter((note) => note.startsWith("House definition"))));
  const isAnyDerived = cells.some((cell) => cell.derived);

  return (
    <section className="block card flush">
      <div className="bar row apart">
        <h2>{block.company}</h2>
        <small>{block.calendar}</small>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section className="grid" tabIndex={0} aria-label={block.company}>
        <table>
          <thead>
            <tr>
              <th>Metric</th>
              {block.columns.map(({ period, end }) => (
                <th className="number" key={period}>
                  {period} <small>{day(end)}</small>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {block.rows.map((row) => {
              const scale = scaleOf(row);
              const isRenamed = row.measure && row.measure.toLowerCase() !== row.metric.toLowerCase();
              return (
                <tr key={row.metric}>
                  <th scope="row">
                    {capital(row.metric)}
                    <small>{joined(scale && `in ${scale}s`, isRenamed && `taken as ${row.measure}`)}</small>
                  </th>
                  {row.cells.map(({ text, reason, derived, citations, steps, notes }, column) => (
                    <td className="number" key={column}>
                      {reason ? (
                        <span className="quiet" title={reason}>
                          <span className="unseen">Empty: see note</span>
                          <sup>[{reasons.indexOf(reason) + 1}]</sup>
                        </span>
                      ) : (
                        <button
                          type="button"
                          className="figure"
                          onClick={() =>
                            citations.length && open({ leads: citations, at: 0, caption: [...steps, ...notes] })
                          }
                        >
                          {scale ? text.replace(` ${scale}`, "") : text}
                        </button>
                      )}
                      {derived && (
                        <abbr className="derived" title="Derived from other periods">
                          *
                        </abbr>
                      )}
                    </td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
      </section>
      {(isAnyDerived || reasons.length > 0 || house.size > 0) && (
        <ul className="bar footnotes">
          {isAnyDerived && <li>* Derived from other periods, such as the year less nine months.</li>}
          {[...house].map((note) => (
            <li key={note}>{note}</li>
          ))}
          {reasons.map((reason, position) => (
            <li key={reason}>
              [{position + 1}] <Worded text={reason} />
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
