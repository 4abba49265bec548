import type { Answer } from "../../api/types";
import { figuresIn, originOf, yearAt } from "../../lib/figures";
import { useTrail } from "../../viewer/trail";

/** Some of an answer's words, in which each figure opens its source. */
export function Figures({ text, answer }: { text: string; answer: Answer }) {
  const { open } = useTrail();
  let done = 0;
  const parts = figuresIn(text).flatMap((figure) => {
    const at = originOf(figure.text, answer, yearAt(text, figure.start));
    const isAmount = figure.hasUnit || /[.,]/.test(figure.text);
    if (!answer.citations.length || (at < 0 && !isAmount)) return [];
    const before = text.slice(done, figure.start);
    done = figure.start + figure.text.length;
    return [
      before,
      <button
        type="button"
        className="figure"
        key={figure.start}
        onClick={() => open({ leads: answer.citations, at: Math.max(at, 0) })}
      >
        {figure.text}
      </button>,
    ];
  });
  return [...parts, text.slice(done)];
}
