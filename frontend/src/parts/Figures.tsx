import type { Citation } from "../api/types";
import { figuresIn, printedIn } from "../lib/figures";
import { useTrail } from "../viewer/trail";

interface Props {
  text: string;
  citations: Citation[];
  caption?: string[];
}

/** A text in which each figure opens its source. One that was worked out opens those that it came from. */
export function Figures({ text, citations, caption }: Props) {
  const { open } = useTrail();
  let done = 0;
  const parts = figuresIn(text).flatMap((figure) => {
    const at = printedIn(citations, figure.digits, figure.power > 0);
    const isResult = figure.hasUnit || /[.,]/.test(figure.text);
    if (!citations.length || (at < 0 && !isResult)) return [];
    const before = text.slice(done, figure.start);
    done = figure.start + figure.text.length;
    return [
      before,
      <button
        type="button"
        className="figure"
        key={figure.start}
        onClick={() => open({ leads: citations, at: Math.max(at, 0), caption })}
      >
        {figure.text}
      </button>,
    ];
  });
  return [...parts, text.slice(done)];
}
