import { useEffect, useEffectEvent } from "react";
import type { Loaded } from "./hooks";

const pollMs = 2000;

/** Reloads a query for as long as its data is about to change, also after a reload that failed. */
export function usePolling<Data>({ data, loading, reload }: Loaded<Data>, unsettled: (data: Data) => boolean): void {
  const waiting = !loading && data !== undefined && unsettled(data);
  const poll = useEffectEvent(reload);
  useEffect(() => {
    if (!waiting) return;
    const timer = setInterval(() => poll(), pollMs);
    return () => clearInterval(timer);
  }, [waiting]);
}
