import { ArrowUp } from "lucide-react";
import type { ComponentProps } from "react";
import { Problem, Spinner } from "../../parts/Notice";
import { Scope } from "../../parts/Scope";

interface Props {
  typed: string;
  onType: (text: string) => void;
  isFollowUp: boolean;
  action: { run: (question: string) => void; busy: boolean; error?: Error };
  scope: ComponentProps<typeof Scope>;
}

export const Composer = ({ typed, onType, isFollowUp, action, scope }: Props) => (
  <div className="composer">
    <Problem error={action.error} />
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (typed.trim()) action.run(typed.trim());
      }}
    >
      <textarea
        aria-label="Question"
        rows={1}
        enterKeyHint="send"
        placeholder={isFollowUp ? "Ask a follow-up" : "Ask about a figure, a trend or a cause"}
        value={typed}
        onChange={(event) => onType(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          event.currentTarget.form?.requestSubmit();
        }}
      />
      <Scope {...scope} className="upward" />
      <button type="submit" className="button primary" aria-label="Send the question">
        {action.busy ? <Spinner /> : <ArrowUp />}
      </button>
    </form>
  </div>
);
