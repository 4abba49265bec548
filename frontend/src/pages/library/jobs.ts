/** Files and filings on their way into the library. They go on while the user is on another page. */

import { useSyncExternalStore } from "react";
import { mutate } from "swr";
import { api, body, upload } from "../../api/client";
import type { Added, FetchRequest } from "../../api/types";

export interface Job {
  title: string;
  stage: string;
  share?: number; // how far the stage is, where that is known
  outcomes?: Added[];
  error?: Error;
}

type Report = (stage: string, share?: number) => void;

let jobs: Job[] = [];
let queue: Promise<unknown> = Promise.resolve();
const listeners = new Set<() => void>();

function publish(next: Job[]) {
  jobs = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useJobs = () => useSyncExternalStore(subscribe, () => jobs);

export const isDone = (job: Job) => Boolean(job.outcomes || job.error);

export const clearDone = () => publish(jobs.filter((job) => !isDone(job)));

/** One at a time, as the server reads them: a browser has few connections, and questions need theirs. */
function enqueue(title: string, work: (report: Report) => Promise<Added[]>): void {
  let job: Job = { title, stage: "Waiting" };
  function update(change: Partial<Job>) {
    const before = job;
    job = { ...job, ...change };
    publish(jobs.map((each) => (each === before ? job : each)));
  }
  publish([...jobs, job]);
  queue = queue.then(async () => {
    const ending = await work((stage, share) => update({ stage, share })).then(
      (outcomes) => ({ outcomes }),
      (error: Error) => ({ error }),
    );
    update(ending);
    void mutate("documents");
  });
}

export function addFiles(files: File[], limit: number): void {
  for (const file of files) {
    enqueue(file.name, async (report) => [
      await upload<Added>("/documents", file, limit, (share) =>
        share < 1 ? report("Uploading", share) : report("Reading"),
      ),
    ]);
  }
}

export function fetchFilings(wanted: Required<FetchRequest>): void {
  enqueue(`${wanted.company} ${wanted.form}`, (report) => {
    report("Fetching from EDGAR");
    const watching = setInterval(() => mutate("documents"), 1500); // so that each filing shows as it arrives
    return body(api.POST("/fetch", { body: wanted })).finally(() => clearInterval(watching));
  });
}
