import useSWR from "swr";
import { api, body } from "../api/client";
import { Loading, Problem } from "./Notice";
import { Sources } from "./Sources";

interface Props {
  words: string;
  documents: string[];
  limit: number;
}

/** The rows and sentences that best fit some words. */
export function Hits(query: Props) {
  const { data, error } = useSWR(["search", query], () => body(api.GET("/search", { params: { query } })), {
    revalidateOnFocus: false,
  });
  if (error) return <Problem error={error} />;
  if (!data) return <Loading>Searching</Loading>;
  if (!data.length) return <p className="quiet">Nothing in the filings fits these words.</p>;
  return <Sources citations={data.map((hit) => ({ ...hit, row: null, column: hit.section.at(-1) ?? null }))} />;
}
