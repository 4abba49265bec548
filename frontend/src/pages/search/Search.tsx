import { useState } from "react";
import type { Entry } from "../../api/types";
import { go } from "../../lib/route";
import { Hits } from "../../parts/Hits";
import { Page, WithDocuments } from "../../parts/Page";
import { Scope, useScope } from "../../parts/Scope";

export const Search = ({ item }: { item?: string }) => (
  <Page title="Search" lead="Find rows and sentences by their words or their meaning, and open them on the page.">
    <WithDocuments>{(documents) => <Searcher documents={documents} words={item} />}</WithDocuments>
  </Page>
);

function Searcher({ documents, words }: { documents: Entry[]; words?: string }) {
  const [typed, setTyped] = useState(words ?? "");
  const [scope, setScope] = useScope(documents);
  return (
    <div className="card stack">
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          go("search", typed.trim());
        }}
      >
        <Scope documents={documents} chosen={scope} onChange={setScope} />
        <input
          type="search"
          className="grow"
          aria-label="Words"
          placeholder="Such as customer concentration"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <button type="submit" className="button primary">
          Search
        </button>
      </form>
      {words && <Hits words={words} documents={scope} limit={25} />}
    </div>
  );
}
