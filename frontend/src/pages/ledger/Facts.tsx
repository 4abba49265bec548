import { useMemo, useState } from "react";
import useSWRImmutable from "swr/immutable";
import { api, body, download } from "../../api/client";
import type { Entry, Fact } from "../../api/types";
import { counted, day, exact, holds, joined } from "../../lib/format";
import { Exports } from "../../parts/Exports";
import { Filter, Grid } from "../../parts/List";
import { Loading, Problem } from "../../parts/Notice";
import { usePaged } from "../../parts/usePaged";
import { useTrail } from "../../viewer/trail";

const KINDS: Record<string, (fact: Fact) => boolean> = {
  "All facts": () => true,
  "Standard lines": (fact) => fact.line !== null,
  "In tables": (fact) => fact.origin === "table",
  "In sentences": (fact) => fact.origin === "text",
  "In pictures": (fact) => fact.origin === "figure",
};

const MONTH = (365.25 / 12) * 86_400_000; // milliseconds

function periodOf({ start, end }: Fact): string {
  if (!start || !end) return end ? `At ${day(end)}` : "";
  const months = Math.round((Date.parse(end) - Date.parse(start)) / MONTH);
  return `${months ? counted(months, "month") : day(start)} to ${day(end)}`;
}

const wordsOf = (fact: Fact) =>
  [fact.label, ...fact.path, fact.column, fact.section.at(-1), fact.line, fact.text, fact.value, fact.end].join(" ");

export function Facts({ entry }: { entry: Entry }) {
  const { shown, open } = useTrail();
  const query = { documents: [entry.name] };
  const { data, error } = useSWRImmutable(["facts", entry.digest], () =>
    body(api.GET("/facts", { params: { query } })),
  );
  const [words, setWords] = useState("");
  const [kind, setKind] = useState("All facts");
  const found = useMemo(
    () => (data ?? []).filter((fact) => KINDS[kind]?.(fact) && holds(wordsOf(fact), words)),
    [data, kind, words],
  );
  const { rows, footer } = usePaged(found, "fact", `${kind} ${words}`);

  const save = (suffix: "xlsx" | "csv" | "parquet") =>
    download(
      `${entry.name}.${suffix}`,
      api.GET("/app/exports/facts.{suffix}", { params: { path: { suffix }, query }, parseAs: "blob" }),
    );

  if (!data) return error ? <Problem error={error} /> : <Loading>Loading the facts</Loading>;
  return (
    <section className="ledger card flush" aria-label="Facts">
      <div className="bar row">
        <Filter of="facts" hint="Label, year or figure" words={words} onChange={setWords} />
        <select aria-label="Kind of fact" value={kind} onChange={(event) => setKind(event.target.value)}>
          {Object.keys(KINDS).map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
        <Exports suffixes={["xlsx", "csv", "parquet"]} save={save} />
      </div>
      <Grid columns={{ Label: "", Period: "", Printed: "number", Value: "number roomy", Page: "number roomy" }}>
        {rows.map((fact) => (
          <tr key={fact.id}>
            <th scope="row">
              {fact.label} {fact.line && <span className="tag roomy">{fact.line}</span>}
              <small>{joined(fact.section.at(-1), ...fact.path)}</small>
            </th>
            <td>
              {periodOf(fact)} <small className="roomy">{fact.column}</small>
            </td>
            <td className="number">
              <button
                type="button"
                className="figure"
                aria-current={fact.id === shown}
                onClick={() => open({ leads: [{ id: fact.id }], at: 0 })}
              >
                {fact.text}
              </button>
            </td>
            <td className="number roomy">{exact(fact.value, fact.unit)}</td>
            <td className="number roomy quiet">{fact.page}</td>
          </tr>
        ))}
      </Grid>
      {footer}
    </section>
  );
}
