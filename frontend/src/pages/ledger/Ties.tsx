import { useState } from "react";
import useSWRImmutable from "swr/immutable";
import { api, body } from "../../api/client";
import type { Entry, Tie } from "../../api/types";
import { count, exact, holds, joined } from "../../lib/format";
import { Filter, Grid } from "../../parts/List";
import { Loading, Problem } from "../../parts/Notice";
import { usePaged } from "../../parts/usePaged";
import { useTrail } from "../../viewer/trail";

// The gravest first, which is also the order of the rows.
const STATUSES = {
  break: ["Break", "bad"],
  footnoted: ["Footnoted", "unsure"],
  rounding: ["Rounding", "unsure"],
  holds: ["Holds", "good"],
} as const;
const ORDER = Object.keys(STATUSES) as Tie["status"][];

const KINDS: Record<Tie["kind"], string> = {
  footing: "Column total",
  cross_footing: "Row total",
  balance_sheet: "Balance sheet",
  cash: "Cash",
  per_share: "Per share",
  note: "Note to statement",
  prose: "Text to table",
  filings: "Between filings",
};

export function Ties({ entry }: { entry: Entry }) {
  const { open } = useTrail();
  const { data, error } = useSWRImmutable(["ties", entry.digest], () =>
    body(api.GET("/ties", { params: { query: { documents: [entry.name] } } })),
  );
  const [words, setWords] = useState("");
  const [only, setOnly] = useState<Tie["status"]>();
  const having = (status: Tie["status"]) => (data ?? []).filter((tie) => tie.status === status);
  const found = (only ? [only] : ORDER)
    .flatMap(having)
    .filter((tie) => holds(`${KINDS[tie.kind]} ${tie.description}`, words));
  const { rows, footer } = usePaged(found, "tie", `${only} ${words}`);

  if (!data) return error ? <Problem error={error} /> : <Loading>Checking the sums</Loading>;
  return (
    <section className="ledger card flush" aria-label="Ties">
      <div className="bar row">
        <Filter of="ties" hint="Filter by label or kind" words={words} onChange={setWords} />
        {ORDER.map((status) => (
          <button
            type="button"
            className="chip"
            key={status}
            aria-pressed={status === only}
            onClick={() => setOnly(status === only ? undefined : status)}
          >
            {STATUSES[status][0]} <b>{count(having(status).length)}</b>
          </button>
        ))}
      </div>
      <Grid columns={{ Tie: "", Stated: "number", Gap: "number roomy" }}>
        {rows.map((tie, position) => (
          <tr key={position}>
            <td>
              <span className={`tag ${STATUSES[tie.status][1]}`}>{STATUSES[tie.status][0]}</span> {tie.description}
              <small>{joined(KINDS[tie.kind], tie.page && `page ${tie.page}`)}</small>
            </td>
            <td className="number">
              <button
                type="button"
                className="figure"
                onClick={() => open({ leads: tie.facts.map((id) => ({ id })), at: 0, caption: [tie.description] })}
              >
                {exact(tie.stated, tie.unit)}
              </button>
            </td>
            <td className="number roomy">{exact(tie.gap, tie.unit, 4)}</td>
          </tr>
        ))}
      </Grid>
      {footer}
    </section>
  );
}
