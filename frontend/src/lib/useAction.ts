import { useRef, useState } from "react";

/** Something that the user sets off, with whether it is running and why it failed. It runs once at a time. */
export function useAction<Given extends unknown[]>(work: (...given: Given) => Promise<unknown>) {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const running = useRef(false);

  async function run(...given: Given): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await work(...given);
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: error as Error });
    }
    running.current = false;
  }

  return { ...state, run };
}
