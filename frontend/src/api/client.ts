import createClient from "openapi-fetch";
import { mutate } from "swr";
import type { paths } from "./schema";

export const api = createClient<paths>();

/** A request that failed, with the server's own reason. The status is 0 where there was no reply. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    body?: unknown,
  ) {
    const detail = body instanceof Object && "detail" in body ? String(body.detail) : undefined;
    super(detail ?? (status ? `The server answered ${status}.` : "The server cannot be reached: is it still running?"));
  }

  get mayPass(): boolean {
    return this.status === 0 || this.status === 503;
  }
}

type Outcome<Data> = { data?: Data; error?: unknown; response: Response };

/** The body of a reply, or else a `Refusal`. */
export async function body<Data>(request: Promise<Outcome<Data>>): Promise<Data> {
  const { data, error, response } = await request.catch(() => {
    throw new Refusal(0);
  });
  if (response.status === 401 && !response.url.endsWith("/app/access")) void mutate("access");
  if (!response.ok) throw new Refusal(response.status, error);
  return data as Data;
}

/** Save a reply as a file. */
export async function download(name: string, request: Promise<Outcome<Blob>>): Promise<void> {
  const url = URL.createObjectURL(await body(request));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Send a file. Unlike `fetch`, an XMLHttpRequest tells what share of it has gone. */
export function upload<Data>(path: keyof paths, file: File, limit: number, onProgress?: (share: number) => void) {
  return new Promise<Data>((resolve, reject) => {
    if (file.size > limit) throw new Error(`The file is over the limit of ${limit / 1e6} MB for uploads.`);
    const request = new XMLHttpRequest();
    const form = new FormData();
    form.append("file", file);
    request.open("POST", path);
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    request.onerror = () => reject(new Error("It could not be sent: is it a file, and is the server still running?"));
    request.onload = () =>
      request.status === 200 ? resolve(request.response) : reject(new Refusal(request.status, request.response));
    request.send(form);
  });
}
