import { BookOpen, Braces, FolderOpen, ListChecks, MessageSquare, Search, Sigma, Table2 } from "lucide-react";
import { linkTo } from "./lib/route";
import { History } from "./pages/ask/History";

const LINKS = [
  ["ask", "Ask", MessageSquare],
  ["check", "Check", ListChecks],
  ["search", "Search", Search],
  ["tables", "Tables", Table2],
  ["definitions", "Definitions", Sigma],
  ["ledger", "Ledger", BookOpen],
  ["library", "Library", FolderOpen],
  ["api", "API", Braces],
] as const;

export function Sidebar({ page, item }: { page: string; item?: string }) {
  return (
    <div className="sidebar">
      <nav aria-label="Pages">
        <div className="brand">
          <img src="/favicon.svg" alt="" /> <span>tieout</span>
        </div>
        {LINKS.map(([name, title, Icon]) => (
          <a key={name} href={linkTo(name)} title={title} aria-current={name === page ? "page" : undefined}>
            <Icon /> <span>{title}</span>
          </a>
        ))}
      </nav>
      <History current={page === "ask" ? item : undefined} />
    </div>
  );
}
