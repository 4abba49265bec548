import { ChevronDown } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";

interface Props {
  label: ReactNode;
  className?: string;
  children: ReactNode;
}

/** A button that opens a panel, which Escape, a link in it, or going elsewhere closes. */
export function Menu({ label, className = "", children }: Props) {
  const menu = useRef<HTMLDetailsElement>(null);

  useEffect(() => {
    const details = menu.current as HTMLDetailsElement;
    const ended = new AbortController();
    const close = () => details.removeAttribute("open");
    const leave = (event: Event) => details.contains(event.target as Node) || close();
    const dismiss = (event: KeyboardEvent) => {
      if (event.key !== "Escape" || !details.open) return;
      event.stopPropagation();
      close();
      details.querySelector("summary")?.focus();
    };
    addEventListener("pointerdown", leave, ended);
    addEventListener("keyup", leave, ended);
    addEventListener("hashchange", close, ended);
    details.addEventListener("keydown", dismiss, ended);
    return () => ended.abort();
  }, []);

  return (
    <details className={`menu ${className}`} ref={menu}>
      <summary className="button">
        {label} <ChevronDown />
      </summary>
      <div className="panel">{children}</div>
    </details>
  );
}
