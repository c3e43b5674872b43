import { useEffect } from "react";
import type { Operation } from "./client";
import { useApi } from "./hooks";

const pulseMs = 4000;

/**
 * Reloads the views after a change made elsewhere: at once if another tab of this site made it, when the user comes
 * back, and when the answer to `pulse` changes, which is asked while the page is in sight.
 */
export function useFreshViews(pulse: Operation<unknown, Record<string, never>>): void {
  const api = useApi();
  useEffect(() => {
    const abort = new AbortController();
    const { signal } = abort;
    let last: string | undefined;
    let timer: number | undefined;

    async function feel(): Promise<void> {
      if (!document.hidden) {
        // A failure differs from every answer, so the views are reloaded once the server is back.
        const now = await api.query(pulse, {}, signal).then(JSON.stringify, () => "");
        if (now !== "" && now !== (last ?? now)) api.reloadViews();
        last = now;
      }
      if (!signal.aborted) timer = setTimeout(() => void feel(), pulseMs);
    }

    const onReturn = (): void => void (document.hidden || api.reloadViews());
    document.addEventListener("visibilitychange", onReturn, { signal });
    addEventListener("focus", onReturn, { signal });
    api.otherTabs?.addEventListener("message", () => api.reloadViews(), { signal });
    void feel();
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [api, pulse]);
}
