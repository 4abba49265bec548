import { ChevronLeft, ChevronRight } from "lucide-react";
import { capital, count } from "../lib/format";

interface Props {
  noun: string;
  at: number; // from 1
  of: number;
  onChange: (at: number) => void;
}

export function Stepper({ noun, at, of, onChange }: Props) {
  // A button that was truly disabled at the last step would drop the keyboard's focus.
  const step = (to: number) => ({
    "aria-disabled": to < 1 || to > of,
    onClick: () => to >= 1 && to <= of && onChange(to),
  });
  return (
    <div className="stepper">
      <button type="button" className="icon" aria-label={`Previous ${noun}`} {...step(at - 1)}>
        <ChevronLeft />
      </button>
      <span>
        {capital(noun)} {count(at)} of {count(of)}
      </span>
      <button type="button" className="icon" aria-label={`Next ${noun}`} {...step(at + 1)}>
        <ChevronRight />
      </button>
    </div>
  );
}
