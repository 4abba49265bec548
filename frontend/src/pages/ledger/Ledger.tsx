import { useState } from "react";
import type { Entry } from "../../api/types";
import { describe, joined } from "../../lib/format";
import { go } from "../../lib/route";
import { Problem } from "../../parts/Notice";
import { Page, WithDocuments } from "../../parts/Page";
import { Facts } from "./Facts";
import "./Ledger.css";
import { Ties } from "./Ties";

const VIEWS = { Facts, Ties };

export const Ledger = ({ item }: { item?: string }) => (
  <Page title="Ledger" lead="Every number that was read from a filing, and the sums that tie them together.">
    <WithDocuments>{(documents) => <Browser documents={documents} name={item} />}</WithDocuments>
  </Page>
);

function Browser({ documents, name }: { documents: Entry[]; name?: string }) {
  const [view, setView] = useState<keyof typeof VIEWS>("Facts");
  const entry = name ? documents.find((each) => each.name === name) : documents[0];
  const View = VIEWS[view];
  return (
    <>
      <div className="row fields">
        <label className="field grow wide">
          Filing
          <select value={entry?.name ?? ""} onChange={(event) => go("ledger", event.target.value)}>
            {!entry && <option value="">Choose one</option>}
            {documents.map((each) => (
              <option key={each.name} value={each.name}>
                {joined(each.name, describe(each))}
              </option>
            ))}
          </select>
        </label>
        <div className="switch">
          {(["Facts", "Ties"] as const).map((each) => (
            <button type="button" key={each} aria-pressed={each === view} onClick={() => setView(each)}>
              {each}
            </button>
          ))}
        </div>
      </div>
      {entry ? (
        <View key={entry.digest} entry={entry} />
      ) : (
        <Problem error={new Error(`The library has no document named ${name}.`)} />
      )}
    </>
  );
}
