import { Pencil } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import { api, download } from "../../api/client";
import type { Claim, Verdict } from "../../api/types";
import { Badge } from "../../parts/Badge";
import { Exports } from "../../parts/Exports";
import { Sources } from "../../parts/Sources";
import { useTrail } from "../../viewer/trail";
import { type Piece, piecesOf } from "./pieces";
import { STATUSES } from "./statuses";

const LABELS = {
  accurate: "It ties out",
  hallucination: "It does not tie out",
  contradiction: "It contradicts an earlier answer",
  unverified: "It could not be verified",
};

const DIAGNOSES = {
  period: "another period",
  year_to_date: "year to date",
  owner: "another owner",
  basis: "another basis",
  row: "another row",
  scale: "wrong scale",
  sign: "wrong sign",
  direction: "wrong direction",
  arithmetic: "arithmetic",
  value: "wrong value",
  absent: "not in the filings",
};

const captionOf = (claim: Claim) => [`${STATUSES[claim.status].word}: “${claim.text}”. ${claim.note}`];

interface Props {
  text: string;
  verdict: Verdict;
  onEdit: () => void;
}

export function Result({ text, verdict, onEdit }: Props) {
  const { open } = useTrail();
  const [chosen, setChosen] = useState<Claim>();
  const pieces = useMemo(() => piecesOf(text, verdict.claims), [text, verdict]);
  const groups = Object.entries(STATUSES).map(([status, look]) => ({
    ...look,
    claims: verdict.claims.filter((claim) => claim.status === status),
  }));
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);

  function choose(claim: Claim) {
    setChosen(claim);
    if (claim.citations.length) open({ leads: claim.citations, at: 0, caption: captionOf(claim) });
    else document.getElementById(`claim-${verdict.claims.indexOf(claim)}`)?.scrollIntoView({ block: "nearest" });
  }

  const save = () =>
    download("check.html", api.POST("/app/exports/report", { body: { text, verdict }, parseAs: "blob" }));

  return (
    <>
      <section className="verdict card stack">
        <div className="row">
          <h2 ref={heading} tabIndex={-1}>
            {LABELS[verdict.label]}
          </h2>
          <div className="row">
            {groups.map(
              ({ word, tone, Icon, claims }) =>
                claims.length > 0 && (
                  <span className={`tag ${tone}`} key={word}>
                    <Icon /> {claims.length} {word.toLowerCase()}
                  </span>
                ),
            )}
          </div>
        </div>
        <p className="quiet">{verdict.reason}</p>
        <footer className="row apart">
          <Badge reliability={verdict.reliability} />
          <div className="row">
            <button type="button" className="button small" onClick={onEdit}>
              <Pencil /> Edit the draft
            </button>
            <Exports suffixes={["html"]} save={save} />
          </div>
        </footer>
      </section>
      <div className="checked">
        <section className="marked card" aria-label="The draft, with its claims marked">
          {pieces.map((piece, position) => (
            <Marked key={position} piece={piece} isChosen={piece.claim === chosen} onChoose={choose} />
          ))}
        </section>
        <ol className="findings" aria-label="Findings">
          {groups.flatMap(({ word, tone, Icon, claims }) =>
            claims.map((claim) => {
              const number = verdict.claims.indexOf(claim);
              return (
                <li className={`card ${tone}`} key={number} id={`claim-${number}`} aria-current={claim === chosen}>
                  <div className="row">
                    <span className="tag">
                      <Icon /> {word}
                    </span>
                    {claim.diagnosis && <small>{DIAGNOSES[claim.diagnosis]}</small>}
                  </div>
                  <p>
                    <b>{claim.text}</b>
                    {claim.correction && (
                      <>
                        {" "}
                        should be <b>{claim.correction}</b>
                      </>
                    )}
                  </p>
                  {claim.note && <p className="quiet">{claim.note}</p>}
                  {claim.citations.length > 0 && <Sources citations={claim.citations} caption={captionOf(claim)} />}
                </li>
              );
            }),
          )}
        </ol>
      </div>
    </>
  );
}

interface MarkedProps {
  piece: Piece;
  isChosen: boolean;
  onChoose: (claim: Claim) => void;
}

function Marked({ piece: { text, claim, isLast }, isChosen, onChoose }: MarkedProps) {
  if (!claim) return text;
  const { word, tone } = STATUSES[claim.status];
  return (
    <>
      {/* biome-ignore lint/a11y/useSemanticElements: a button cannot run over several lines of a paragraph */}
      <span
        role="button"
        tabIndex={0}
        className={`claim ${tone}`}
        title={claim.note}
        aria-label={`${text}: ${word.toLowerCase()}`}
        aria-current={isChosen}
        onClick={() => onChoose(claim)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" && event.key !== " ") return;
          event.preventDefault();
          onChoose(claim);
        }}
      >
        {text}
      </span>
      {isLast && claim.correction && claim.kind !== "words" && <ins>{claim.correction}</ins>}
    </>
  );
}
