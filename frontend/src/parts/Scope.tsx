import { Files } from "lucide-react";
import type { Entry } from "../api/types";
import { counted, describe } from "../lib/format";
import { keep, useKept } from "../lib/useKept";
import { Menu } from "./Menu";

export const keepScope = (names: string[]) => keep("scope", names);

export const present = (names: string[], documents: Entry[]) =>
  names.filter((name) => documents.some((entry) => entry.name === name));

/** The documents that questions and checks are held to. None means all. */
export function useScope(documents: Entry[]) {
  const [names, setNames] = useKept<string[]>("scope", []);
  return [present(names, documents), setNames] as const;
}

interface Props {
  documents: Entry[];
  chosen: string[];
  onChange: (names: string[]) => void;
  className?: string;
}

export function Scope({ documents, chosen, onChange, className }: Props) {
  const summary = chosen.length > 1 ? counted(chosen.length, "filing") : (chosen[0] ?? "All filings");
  const label = (
    <>
      <Files /> <span className="clipped">{summary}</span>
    </>
  );
  return (
    <Menu label={label} className={className}>
      <fieldset>
        <legend className="unseen">Filings to use</legend>
        <label className="choice">
          <input type="checkbox" checked={!chosen.length} onChange={() => onChange([])} /> All filings
        </label>
        {documents.map((entry) => (
          <label className="choice" key={entry.name}>
            <input
              type="checkbox"
              checked={chosen.includes(entry.name)}
              onChange={({ target }) =>
                onChange(target.checked ? [...chosen, entry.name] : chosen.filter((name) => name !== entry.name))
              }
            />
            <span>
              {entry.name} <small>{describe(entry)}</small>
            </span>
          </label>
        ))}
      </fieldset>
    </Menu>
  );
}
