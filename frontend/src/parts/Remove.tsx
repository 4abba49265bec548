import { Trash2 } from "lucide-react";
import { useId, useRef } from "react";
import { useAction } from "../lib/useAction";
import { Problem } from "./Notice";

interface Props {
  name: string;
  consequence: string;
  remove: () => Promise<unknown>;
}

/** A button that asks first. */
export function Remove({ name, consequence, remove }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const { run, error } = useAction(async () => {
    await remove();
    dialog.current?.close();
  });
  return (
    <>
      <button type="button" className="icon" aria-label={`Remove ${name}`} onClick={() => dialog.current?.showModal()}>
        <Trash2 />
      </button>
      <dialog ref={dialog} aria-labelledby={heading}>
        <div className="stack">
          <h2 id={heading}>Remove {name}?</h2>
          <p className="quiet">{consequence}</p>
          <Problem error={error} />
          <div className="row end">
            <button type="button" className="button" onClick={() => dialog.current?.close()}>
              Keep
            </button>
            <button type="button" className="button danger" onClick={() => run()}>
              Remove
            </button>
          </div>
        </div>
      </dialog>
    </>
  );
}
