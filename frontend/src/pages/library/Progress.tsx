import { CircleAlert, CircleCheck } from "lucide-react";
import type { Added } from "../../api/types";
import { counted } from "../../lib/format";
import { Spinner, Worded } from "../../parts/Notice";
import { clearDone, isDone, type Job, useJobs } from "./jobs";

export function Progress() {
  const jobs = useJobs();
  const done = jobs.filter(isDone).length;
  return (
    <div role="status" className="progress">
      {jobs.length > 0 && (
        <section className="card flush">
          <div className="bar row apart">
            <h2>
              {done} of {jobs.length} done
            </h2>
            {done > 0 && (
              <button type="button" className="button small" onClick={clearDone}>
                Clear
              </button>
            )}
          </div>
          <ul>
            {jobs.map((job, position) => (
              <Line key={position} job={job} />
            ))}
          </ul>
        </section>
      )}
    </div>
  );
}

function Line({ job }: { job: Job }) {
  const hasFailed = job.error || job.outcomes?.some((outcome) => outcome.error);
  const lines = job.error ? [job.error.message] : (job.outcomes?.map(told) ?? [`${job.stage}…`]);
  return (
    <li className={hasFailed ? "bad" : "good"}>
      {hasFailed ? <CircleAlert /> : isDone(job) ? <CircleCheck /> : <Spinner />}
      <div className="grow">
        {job.title}
        {lines.map((line) => (
          <small key={line}>
            <Worded text={line} />
          </small>
        ))}
        {job.share !== undefined && !isDone(job) && <progress aria-label={job.stage} value={job.share} />}
      </div>
    </li>
  );
}

function told({ status, entry, error }: Added): string {
  if (!entry) return error ?? "";
  return status === "added"
    ? `Added as ${entry.name}, with ${counted(entry.facts, "fact")}.`
    : `Already in the library, as ${entry.name}.`;
}
