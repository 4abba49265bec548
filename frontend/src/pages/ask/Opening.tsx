import type { Entry } from "../../api/types";
import { counted } from "../../lib/format";

/** What a new conversation shows: questions that most annual reports can answer. */
export function Opening({ documents, ask }: { documents: Entry[]; ask: (question: string) => void }) {
  const profile = documents.find((entry) => entry.profile.company)?.profile;
  const name = profile?.aliases[0] ?? profile?.company;
  const at = name ? ` at ${name}` : "";
  const suggestions = [
    ["A metric", `What was the operating margin${at}?`],
    ["A trend", `Show revenue${at} for the last three years`],
    ["A calculation", `What was net income growth${at}?`],
    ["In words", `What does ${name ?? "the company"} do?`],
  ] as const;
  return (
    <section className="opening">
      <h2>Every number opens its source.</h2>
      <p className="quiet">
        Answers come from your {counted(documents.length, "filing")}, worked out exactly. What they do not support is
        declined.
      </p>
      <div>
        {suggestions.map(([kind, question]) => (
          <button type="button" className="card" key={kind} onClick={() => ask(question)}>
            <small>{kind}</small> {question}
          </button>
        ))}
      </div>
    </section>
  );
}
