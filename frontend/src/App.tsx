import { type ComponentType, useEffect, useMemo, useRef, useState } from "react";
import "./App.css";
import { useAccess } from "./api/queries";
import { useRoute } from "./lib/route";
import { Ask } from "./pages/ask/Ask";
import { Check } from "./pages/check/Check";
import { Definitions } from "./pages/definitions/Definitions";
import { Ledger } from "./pages/ledger/Ledger";
import { Library } from "./pages/library/Library";
import { Reference } from "./pages/reference/Reference";
import { Search } from "./pages/search/Search";
import { Tables } from "./pages/tables/Tables";
import { Loading, Problem } from "./parts/Notice";
import { Sidebar } from "./Sidebar";
import { SignIn } from "./SignIn";
import { type Trail, TrailContext } from "./viewer/trail";
import { Viewer } from "./viewer/Viewer";

const PAGES = new Map<string, ComponentType<{ item?: string }>>([
  ["ask", Ask],
  ["check", Check],
  ["search", Search],
  ["tables", Tables],
  ["definitions", Definitions],
  ["ledger", Ledger],
  ["library", Library],
  ["api", Reference],
]);

export function App() {
  const { data, error, mutate } = useAccess();
  if (error?.status === 401) return <SignIn onEntered={() => mutate()} />;
  if (data) return <Workbench />;
  return <main className="gate">{error ? <Problem error={error} /> : <Loading>Opening the library</Loading>}</main>;
}

function Workbench() {
  const route = useRoute();
  // A workbook links to a figure as #/source/ID, which opens it beside the library.
  const linked = route.page === "source" ? route.item : undefined;
  const page = linked ? "library" : PAGES.has(route.page) ? route.page : "ask";
  const Page = PAGES.get(page) ?? Ask;
  const [trail, setTrail] = useState<Trail>();
  const viewing = useMemo(() => ({ shown: trail?.leads[trail.at]?.id, open: setTrail }), [trail]);
  const main = useRef<HTMLElement>(null);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a source belongs to the page that opened it
  useEffect(() => setTrail(linked ? { leads: [{ id: linked }], at: 0 } : undefined), [page, route.item]);

  return (
    <TrailContext value={viewing}>
      <div className={trail ? "workbench viewing" : "workbench"}>
        <button type="button" className="skip button" onClick={() => main.current?.focus()}>
          Skip to the page
        </button>
        <Sidebar page={page} item={route.item} />
        <main key={page} ref={main} tabIndex={-1}>
          <Page item={route.item} />
        </main>
        {trail && <Viewer trail={trail} onChange={setTrail} />}
      </div>
    </TrailContext>
  );
}
