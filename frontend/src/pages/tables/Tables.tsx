import { Check, Plus, X } from "lucide-react";
import { useState } from "react";
import useSWR from "swr";
import { api, body, download } from "../../api/client";
import { useDefinitions } from "../../api/queries";
import type { Entry, TableRequest } from "../../api/types";
import { useKept } from "../../lib/useKept";
import { Exports } from "../../parts/Exports";
import { Problem, Spinner } from "../../parts/Notice";
import { Page, WithDocuments } from "../../parts/Page";
import { Block } from "./Block";
import "./Tables.css";

const USUAL_METRICS = ["revenue", "gross margin", "operating income", "net income", "free cash flow"];
const USUAL_PERIODS = ["last 3 years", "last 5 years", "last 4 quarters", "last 8 quarters", "TTM"];
const MOST_CHIPS = 12; // with more companies than this, they are typed and not ticked

export const Tables = () => (
  <Page title="Tables" lead="Metrics by periods by companies. In Excel, every cell is a live formula over its sources.">
    <WithDocuments>{(documents) => <Builder documents={documents} />}</WithDocuments>
  </Page>
);

function Builder({ documents }: { documents: Entry[] }) {
  const known = companiesOf(documents);
  const [metrics, setMetrics] = useKept("table's metrics", USUAL_METRICS);
  const [companies, setCompanies] = useKept("table's companies", known.slice(0, 1));
  const [periods, setPeriods] = useKept("table's periods", "");
  const [wanted, setWanted] = useKept<TableRequest | null>("table", null);
  const { data: definitions } = useDefinitions();
  const table = useSWR(wanted && ["table", wanted], ([, request]) => body(api.POST("/table", { body: request })), {
    revalidateOnFocus: false,
  });

  const save = (suffix: "xlsx" | "csv") =>
    download(
      `table.${suffix}`,
      api.POST("/table.{suffix}", { params: { path: { suffix } }, body: wanted as TableRequest, parseAs: "blob" }),
    );

  return (
    <>
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          const request = { metrics, companies, periods: periods.trim() || null };
          if (JSON.stringify(request) === JSON.stringify(wanted)) table.mutate();
          else setWanted(request);
        }}
      >
        <List
          legend="Metrics"
          noun="metric"
          chosen={metrics}
          onChange={setMetrics}
          options={definitions?.map(({ name }) => name) ?? []}
        />
        <List legend="Companies" noun="company" chosen={companies} onChange={setCompanies} options={known} />
        <div className="row fields">
          <label className="field grow wide">
            Periods
            <input
              list="periods"
              placeholder="Last 3 years, or such as FY2022..FY2024, Q1FY2025, TTM"
              value={periods}
              onChange={(event) => setPeriods(event.target.value)}
            />
          </label>
          <Options id="periods" options={USUAL_PERIODS} />
          <button type="submit" className="button primary">
            {table.isValidating && <Spinner />} Build the table
          </button>
        </div>
        <Problem error={table.error} />
      </form>
      {table.data && !table.error && (
        <>
          <div className="row apart">
            <small role="status">Choose a figure to see its working and its sources.</small>
            <Exports suffixes={["xlsx", "csv"]} save={save} />
          </div>
          {table.data.blocks.map((block) => (
            <Block key={block.company} block={block} />
          ))}
        </>
      )}
    </>
  );
}

/** One name for each company, though its filings may spell it in several ways. */
function companiesOf(documents: Entry[]): string[] {
  const names = new Map<string, string>();
  for (const { company, ticker } of documents.map((entry) => entry.profile)) {
    if (company) names.set(ticker ?? company.toLowerCase(), company);
  }
  return [...new Set(names.values())].sort();
}

const Options = ({ id, options }: { id: string; options: string[] }) => (
  <datalist id={id}>
    {options.map((option) => (
      <option key={option} value={option} />
    ))}
  </datalist>
);

interface ListProps {
  legend: string;
  noun: string;
  chosen: string[];
  onChange: (chosen: string[]) => void;
  options: string[];
}

/** Chips to take away, and a field that adds one on Enter or on leaving it. A few options are shown to be ticked. */
function List({ legend, noun, chosen, onChange, options }: ListProps) {
  const [typed, setTyped] = useState("");
  const ticked = options.length <= MOST_CHIPS ? options : [];
  const toggle = (name: string) =>
    onChange(chosen.includes(name) ? chosen.filter((each) => each !== name) : [...chosen, name]);

  function add() {
    if (typed.trim() && !chosen.includes(typed.trim())) toggle(typed.trim());
    setTyped("");
  }

  return (
    <fieldset>
      <legend>{legend}</legend>
      <div className="chips row">
        {ticked.map((name) => (
          <button
            type="button"
            className="chip"
            key={name}
            aria-pressed={chosen.includes(name)}
            onClick={() => toggle(name)}
          >
            {chosen.includes(name) ? <Check /> : <Plus />} {name}
          </button>
        ))}
        {chosen
          .filter((name) => !ticked.includes(name))
          .map((name) => (
            <button type="button" className="chip chosen" key={name} onClick={() => toggle(name)}>
              <span className="unseen">Remove</span> {name} <X />
            </button>
          ))}
        {!ticked.length && (
          <input
            list={noun}
            aria-label={`Add a ${noun}`}
            placeholder={`Add a ${noun}`}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
            onBlur={add}
            onKeyDown={(event) => {
              if (event.key !== "Enter" || !typed.trim()) return;
              event.preventDefault();
              add();
            }}
          />
        )}
        <Options id={noun} options={options} />
      </div>
    </fieldset>
  );
}
