import { ChevronDown, ShieldAlert, ShieldCheck, ShieldX } from "lucide-react";
import type { Reliability } from "../api/types";
import "./Badge.css";

const LOOKS = {
  green: ["Reliable", ShieldCheck, "good"],
  yellow: ["Uncertain", ShieldAlert, "unsure"],
  red: ["Unreliable", ShieldX, "bad"],
} as const;

const COMPONENTS = [
  ["grounding", "Grounding", "The sources bear it out"],
  ["numeric", "Numeric", "The figures are right"],
  ["temporal", "Temporal", "The periods match"],
  ["citation", "Citation", "It rests on cited sources"],
  ["entropy", "Entropy", "No rival reading comes close"],
] as const;

/** The reliability index, which opens into its five components. */
export function Badge({ reliability }: { reliability: Reliability }) {
  const [word, Icon, tone] = LOOKS[reliability.badge];
  return (
    <details className="badge" onToggle={({ currentTarget }) => currentTarget.scrollIntoView({ block: "nearest" })}>
      <summary>
        <span className={`tag ${tone}`}>
          <Icon /> {word} <b>{reliability.score.toFixed(2)}</b>
        </span>
        <span className="pips" aria-hidden>
          {COMPONENTS.map(([key]) => (
            <i key={key} className={tone}>
              <i style={{ height: `${100 * (reliability[key] ?? 0)}%` }} />
            </i>
          ))}
        </span>
        <ChevronDown />
      </summary>
      <dl>
        {COMPONENTS.map(([key, name, meaning]) => (
          <div key={key}>
            <dt title={meaning}>
              {name} <small className="roomy">{meaning}</small>
            </dt>
            <dd>
              <span className={`gauge ${tone}`}>
                <i style={{ width: `${100 * (reliability[key] ?? 0)}%` }} />
              </span>
              {reliability[key]?.toFixed(2) ?? <abbr title="Does not apply">n/a</abbr>}
            </dd>
          </div>
        ))}
      </dl>
      <p className="quiet">
        {reliability.reason} The pass mark for this scenario ({reliability.scenario.replaceAll("_", " ")}) is{" "}
        {reliability.threshold.toFixed(2)}.
      </p>
    </details>
  );
}
