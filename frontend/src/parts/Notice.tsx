import { CircleAlert, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";

/** A message from the server, with its `code` set as such. */
export const Worded = ({ text }: { text: string }) =>
  text.split("`").map((part, position) => (position % 2 ? <code key={position}>{part}</code> : part));

export function Problem({ error }: { error?: Error }) {
  return (
    error && (
      <p className="problem" role="alert">
        <CircleAlert />
        <span>
          <Worded text={error.message} />
        </span>
      </p>
    )
  );
}

export const Spinner = () => <LoaderCircle className="spinner" />;

export const Loading = ({ children }: { children: ReactNode }) => (
  <p className="loading" role="status">
    <Spinner /> {children}…
  </p>
);
