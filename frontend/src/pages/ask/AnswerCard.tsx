import { CircleSlash, Info, Search, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { api, download } from "../../api/client";
import type { Exchange, Reliability } from "../../api/types";
import { headline, originOf } from "../../lib/figures";
import { count, joined } from "../../lib/format";
import { Badge } from "../../parts/Badge";
import { Exports } from "../../parts/Exports";
import { Hits } from "../../parts/Hits";
import { Worded } from "../../parts/Notice";
import { Sources } from "../../parts/Sources";
import { useTrail } from "../../viewer/trail";
import { Charts } from "./Chart";
import { Figures } from "./Figures";

const HINT_TO_SEARCH = / `tieout search`[^.]*\.$/; // the card has a button for that

export function AnswerCard({ exchange, number }: { exchange: Exchange; number: number }) {
  const { open } = useTrail();
  const { answer, conversation } = exchange;
  const { citations, steps, notes } = answer;
  const isAnswered = answer.status === "answered";
  const value = headline(answer);
  const own = originOf(value, answer);

  const save = (suffix: "xlsx" | "csv") =>
    download(
      `answer.${suffix}`,
      api.GET("/app/conversations/{conversation}/turns/{number}.{suffix}", {
        params: { path: { conversation, number, suffix } },
        parseAs: "blob",
      }),
    );

  return (
    <div className={isAnswered ? "answer card stack" : "answer declined card stack"}>
      <div>
        {!isAnswered && (
          <span className="tag">
            <CircleSlash /> No answer
          </span>
        )}
        {answer.unverified && (
          <span className="tag unsure">
            <TriangleAlert /> General knowledge, not from your filings
          </span>
        )}
        {value && citations.length > 0 && (
          <button type="button" className="value" onClick={() => open({ leads: citations, at: Math.max(own, 0) })}>
            {value}
          </button>
        )}
        <p className="text">
          {isAnswered ? (
            <Figures text={answer.text} answer={answer} />
          ) : (
            <Worded text={answer.text.replace(HINT_TO_SEARCH, "")} />
          )}
        </p>
      </div>
      <Charts answer={answer} />
      {steps.length > 0 && (
        <section>
          <h3>Steps</h3>
          <ol className="steps">
            {steps.map((step, position) => (
              <li key={position}>
                <Figures text={step} answer={answer} />
              </li>
            ))}
          </ol>
        </section>
      )}
      {notes.length > 0 && (
        <ul className="notes" aria-label="Notes">
          {notes.map((note, position) => (
            <li key={position}>
              <Info /> <span>{note}</span>
            </li>
          ))}
        </ul>
      )}
      {citations.length > 0 && (
        <section>
          <h3>{isAnswered ? "Sources" : "Nearby, but not the answer"}</h3>
          <Sources citations={citations} />
        </section>
      )}
      {answer.alternatives.length > 0 && (
        <section>
          <h3>Other readings, which are not the answer</h3>
          {answer.alternatives.map((other) => (
            <details key={other.text} className="closest">
              <summary>{other.reading}</summary>
              <p>{other.text}</p>
              <Sources citations={other.citations} />
            </details>
          ))}
        </section>
      )}
      {!isAnswered && <Closest exchange={exchange} />}
      {isAnswered && (
        <footer>
          {"score" in answer.reliability && <Badge reliability={answer.reliability as Reliability} />}
          <small>
            {joined(
              !answer.unverified && `Confidence ${Math.round(100 * Math.min(answer.confidence, 0.99))}%`,
              answer.planner === "llm" && "planned by the LLM",
              answer.tokens > 0 && `${count(answer.tokens)} tokens`,
            )}
          </small>
          <Exports suffixes={["xlsx", "csv"]} save={save} />
        </footer>
      )}
    </div>
  );
}

function Closest({ exchange: { question, documents } }: { exchange: Exchange }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="closest" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="button">
        <Search /> Show what comes closest
      </summary>
      {isOpen && <Hits words={question} documents={documents} limit={5} />}
    </details>
  );
}
