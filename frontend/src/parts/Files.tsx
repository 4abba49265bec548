import { Upload } from "lucide-react";
import { type DragEvent, type ReactNode, useRef, useState } from "react";

type Take = (files: File[]) => void;

/** The properties that make an element a place to drop files. */
export function useDrop(take: Take) {
  const [isOver, setOver] = useState(false);
  const handle = (over: boolean) => (event: DragEvent) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setOver(over);
    if (event.type === "drop") take([...event.dataTransfer.files]);
  };
  return { "data-over": isOver, onDragOver: handle(true), onDragLeave: handle(false), onDrop: handle(false) };
}

export function ChooseFiles({ take, multiple, children }: { take: Take; multiple?: boolean; children: ReactNode }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" className="button" onClick={() => input.current?.click()}>
        <Upload /> {children}
      </button>
      <input
        type="file"
        hidden
        multiple={multiple}
        ref={input}
        onChange={({ target }) => {
          take([...(target.files ?? [])]);
          target.value = ""; // so that the same file can be chosen again
        }}
      />
    </>
  );
}
