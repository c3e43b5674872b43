import { type RefObject, useEffect, useRef } from "react";
import { type Api, ApiError, useApi } from "../api";
import { follow } from "../api/follow";
import { type RecentRun, runEndings } from "./operations";

type Tell = (name: string, detail: object) => void;

/** Tells of each tool call that ends after the cursor, and then of the run's end. */
function report(api: Api, run: RecentRun, after: string | undefined, tell: Tell, closed: AbortSignal): void {
  const done = new AbortController();
  const about = { runId: run.id, conversationId: run.conversationId };
  const told = new Set<string>();
  void follow(
    api,
    runEndings,
    {
      variables: () => ({ runId: run.id, after }),
      onUp: () => undefined,
      onDown: (error) => error instanceof ApiError && error.code === "not_found" && done.abort(),
      onData: ({ runEvents: { cursor, toolCall, receipt } }) => {
        after = cursor;
        if (receipt) {
          done.abort();
          tell("gatehouse-run-ended", { ...about, status: receipt.status, stopReason: receipt.stopReason });
        } else if (toolCall?.status === "PENDING" || toolCall?.status === "RUNNING") {
          told.delete(toolCall.id); // Some models give every call the same id.
        } else if (toolCall && !told.has(toolCall.id)) {
          told.add(toolCall.id);
          tell("gatehouse-tool-call-ended", { ...about, toolCall });
        }
      },
    },
    AbortSignal.any([closed, done.signal]),
  );
}

interface Watch {
  /** When the newest run that the sidebar found on opening was made. */
  since: number;
  seen: Set<string>;
  closed: AbortController;
}

/**
 * Fires the DOM events that tell the host app what has ended since the sidebar opened.
 * It follows the user's runs by itself, since they go on whichever conversation is on screen.
 */
export function useHostEvents(source: RefObject<HTMLElement | null>, runs: RecentRun[] | undefined): void {
  const api = useApi();
  const watch = useRef<Watch>(undefined);

  useEffect(
    () => () => {
      watch.current?.closed.abort();
      watch.current = undefined;
    },
    [],
  );

  useEffect(() => {
    if (!runs) return;
    const opening = !watch.current;
    const { since, seen, closed } = (watch.current ??= {
      since: runs[0] ? Date.parse(runs[0].createdAt) : 0,
      seen: new Set(),
      closed: new AbortController(),
    });
    const tell: Tell = (name, detail) =>
      source.current?.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));

    for (const run of runs.filter(({ id }) => !seen.has(id)).reverse()) {
      seen.add(run.id);
      // An old run comes into the list when newer ones are deleted.
      const isNews = opening ? run.status === "QUEUED" || run.status === "RUNNING" : Date.parse(run.createdAt) > since;
      if (isNews) report(api, run, opening ? run.cursor : undefined, tell, closed.signal);
    }
  }, [api, source, runs]);
}
