import { Download } from "lucide-react";
import { useAction } from "../lib/useAction";
import { Problem, Spinner } from "./Notice";

const NAMES = { xlsx: "Excel", csv: "CSV", parquet: "Parquet", html: "Report" };

interface Props<Suffix> {
  suffixes: Suffix[];
  save: (suffix: Suffix) => Promise<void>;
}

export function Exports<Suffix extends keyof typeof NAMES>({ suffixes, save }: Props<Suffix>) {
  const { run, busy, error } = useAction(save);
  return (
    <div className="exports">
      {suffixes.map((suffix) => (
        <button type="button" className="button small" key={suffix} onClick={() => run(suffix)}>
          {busy ? <Spinner /> : <Download />} <span className="unseen">Export as</span> {NAMES[suffix]}
        </button>
      ))}
      <Problem error={error} />
    </div>
  );
}
