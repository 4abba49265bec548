import type { ReactNode } from "react";
import { useDocuments } from "../api/queries";
import type { Entry } from "../api/types";
import { Welcome } from "../pages/library/Welcome";
import { Loading, Problem } from "./Notice";

interface Props {
  title: string;
  lead: ReactNode;
  children: ReactNode;
}

export const Page = ({ title, lead, children }: Props) => (
  <div className="page">
    <title>{`${title} · tieout`}</title>
    <header>
      <h1>{title}</h1>
      <p className="quiet">{lead}</p>
    </header>
    {children}
  </div>
);

/** For what is of no use until the library has a filing. */
export function WithDocuments({ children }: { children: (documents: Entry[]) => ReactNode }) {
  const { data, error } = useDocuments();
  if (!data) return error ? <Problem error={error} /> : <Loading>Opening the library</Loading>;
  return data.length ? children(data) : <Welcome />;
}
