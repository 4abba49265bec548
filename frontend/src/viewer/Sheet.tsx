/** One page of a filing, at a width, scrolled to its highlight. */

import { useEffect, useRef, useState } from "react";
import type { Source } from "../api/types";

interface Props {
  url: string;
  title: string;
  width: number;
  rectangles: Source["rectangles"];
  onError: () => void;
}

/** In fractions of the sheet. */
type Box = { left: number; top: number; width: number; height: number };

const MARKUP_WIDTH = 760; // about a printed page

const placed = ({ left, top, width, height }: Box) => ({
  left: `${100 * left}%`,
  top: `${100 * top}%`,
  width: `${100 * width}%`,
  height: `${100 * height}%`,
});

/** An unseen box, which is brought into view whenever the sheet changes its width. */
function Target({ box, sheetWidth }: { box: Box; sheetWidth: number }) {
  const target = useRef<HTMLSpanElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the width moves it
  useEffect(() => {
    target.current?.scrollIntoView({ block: "center", inline: "nearest" });
  }, [sheetWidth]);
  return <span className="target" ref={target} style={placed(box)} />;
}

export function PdfSheet({ url, title, width, rectangles, onError }: Props) {
  const [isDrawn, setDrawn] = useState(false);
  const first = rectangles.find((rectangle) => rectangle.figure) ?? rectangles[0];
  return (
    <div className="sheet" style={{ width }} aria-busy={!isDrawn}>
      <img src={url} alt={title} onLoad={() => setDrawn(true)} onError={onError} />
      {isDrawn &&
        rectangles.map((rectangle, number) => (
          <span key={number} className={rectangle.figure ? "highlight exact" : "highlight"} style={placed(rectangle)} />
        ))}
      {isDrawn && first && <Target box={first} sheetWidth={width} />}
    </div>
  );
}

/** The frame runs no script. It is made as large as its content and scaled, so that it is the desk that scrolls. */
export function MarkupSheet({ url, title, width, onError }: Props) {
  const [content, setContent] = useState<{ width: number; height: number; mark?: Box }>();

  function measure(frame: HTMLIFrameElement) {
    const page = frame.contentDocument;
    if (!page) return onError();
    const root = page.documentElement;
    const width = root.scrollWidth > MARKUP_WIDTH ? root.scrollWidth + 40 : MARKUP_WIDTH;
    frame.style.width = `${width}px`;
    const height = root.scrollHeight;
    const marked = page.querySelector("[data-tieout=figure]") ?? page.querySelector("[data-tieout=sentence]");
    const box = marked?.getBoundingClientRect();
    const mark = box && {
      left: box.left / width,
      top: box.top / height,
      width: box.width / width,
      height: box.height / height,
    };
    // A click in the frame takes the keyboard with it, and Escape must still close the viewer.
    page.addEventListener("keydown", ({ key }) => dispatchEvent(new KeyboardEvent("keydown", { key })));
    setContent({ width, height, mark });
  }

  const size = content ?? { width: MARKUP_WIDTH, height: MARKUP_WIDTH * 1.3 };
  const scale = width / size.width;
  return (
    <div className="sheet" style={{ width, height: size.height * scale }} aria-busy={!content}>
      <iframe
        src={url}
        title={title}
        sandbox="allow-same-origin"
        tabIndex={-1}
        style={{ width: size.width, height: size.height, scale }}
        onLoad={(event) => measure(event.currentTarget)}
      />
      {content?.mark && <Target box={content.mark} sheetWidth={width} />}
    </div>
  );
}
