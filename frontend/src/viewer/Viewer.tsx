import { X } from "lucide-react";
import { useEffect, useRef } from "react";
import useSWR from "swr";
import { api, body } from "../api/client";
import { exact, joined } from "../lib/format";
import { Loading, Problem } from "../parts/Notice";
import { Stepper } from "../parts/Stepper";
import { Desk } from "./Desk";
import type { Lead, Trail } from "./trail";
import "./Viewer.css";

interface Props {
  trail: Trail;
  onChange: (trail?: Trail) => void;
}

/** The filing beside the page, open where a figure or sentence is printed. */
export function Viewer({ trail, onChange }: Props) {
  const lead = trail.leads[trail.at] as Lead;
  const isFeed = lead.kind === "feed";
  const { data: source, error } = useSWR(isFeed ? null : ["source", lead.id], () =>
    body(api.GET("/app/sources/{source}", { params: { path: { source: lead.id } } })),
  );
  const pane = useFocusLoan(trail);

  useEffect(() => {
    const close = (event: KeyboardEvent) =>
      event.key === "Escape" && !document.querySelector("dialog[open]") && onChange(undefined);
    addEventListener("keydown", close);
    return () => removeEventListener("keydown", close);
  }, [onChange]);

  const fact = source?.fact;
  return (
    <aside className="viewer" aria-label="Source" ref={pane} tabIndex={-1}>
      <header>
        <div>
          <h2 className="clipped">{joined(source?.company, source?.form) || lead.document || "Source"}</h2>
          <small className="clipped">{joined(source?.document, source?.section.at(-1)) || "\u00a0"}</small>
        </div>
        {trail.leads.length > 1 && (
          <Stepper
            noun="source"
            at={trail.at + 1}
            of={trail.leads.length}
            onChange={(number) => onChange({ ...trail, at: number - 1 })}
          />
        )}
        <button type="button" className="icon" aria-label="Close the source" onClick={() => onChange(undefined)}>
          <X />
        </button>
      </header>
      <div className="about" aria-live="polite" tabIndex={trail.caption ? 0 : undefined}>
        {fact && (
          <p className="cited">
            <span>
              <b>{fact.label}</b> <small>{joined(fact.column, ...fact.notes.filter((note) => note.length < 30))}</small>
            </span>
            <mark>{exact(fact.value, fact.unit)}</mark>
          </p>
        )}
        {isFeed && (
          <p className="cited">
            <span>
              <b>{lead.row}</b> <small>{lead.column}</small>
            </span>
            <mark>{lead.text}</mark>
          </p>
        )}
        {source && !fact && <q className="caption">{source.text}</q>}
        {trail.caption?.map((line, number) => (
          <p className="caption" key={number}>
            {line}
          </p>
        ))}
      </div>
      {source && !error ? (
        <Desk key={lead.id} id={lead.id} source={source} />
      ) : (
        <div className="desk bare">
          {isFeed && <p className="quiet">This figure came from a data feed, so it is on no page.</p>}
          {error ? <Problem error={error} /> : isFeed || <Loading>Opening the filing</Loading>}
        </div>
      )}
    </aside>
  );
}

/** Take the focus whenever something outside opens a trail, and give it back on closing. */
function useFocusLoan(trail: Trail) {
  const pane = useRef<HTMLElement>(null);
  const opener = useRef<Element>(null);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each new trail is an opening
  useEffect(() => {
    if (pane.current?.contains(document.activeElement)) return;
    opener.current = document.activeElement;
    opener.current?.scrollIntoView({ block: "nearest" }); // the page has just become narrower
    pane.current?.focus();
  }, [trail]);

  useEffect(
    () => () => {
      if (document.activeElement === document.body) (opener.current as HTMLElement | null)?.focus();
    },
    [],
  );
  return pane;
}
