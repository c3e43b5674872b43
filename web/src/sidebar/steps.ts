import { useEffect, useState } from "react";
import { useApi } from "../api";
import { follow } from "../api/follow";
import { type RunEvent, runEvents, type RunNotice } from "./operations";

const paintMs = 50;

function identity(event: RunEvent): string | undefined {
  const id = (event.toolCall ?? event.request ?? event.question)?.id;
  return id && `${event.kind}/${id}`;
}

function isPassing({ kind }: RunNotice): boolean {
  return kind === "MODEL_SILENT" || kind === "MODEL_RETRYING";
}

/** Whether an ask's card already says who refused, and with what comment. */
function isOnCard({ requestId }: RunNotice, steps: RunEvent[]): boolean {
  return steps.some(({ request }) => request && request.id === requestId && request.answeredByUserId);
}

/** Joins pieces of text, and lets a later tool call, ask or question replace its earlier state in place. */
function withEvents(steps: RunEvent[], events: RunEvent[]): RunEvent[] {
  const next = [...steps];
  for (const event of events) {
    const last = next.at(-1);
    const id = identity(event);
    if (id) {
      const index = next.findLastIndex((step) => identity(step) === id);
      next[index < 0 ? next.length : index] = event;
    } else if (event.notice) {
      if (!isPassing(event.notice) && !isOnCard(event.notice, next)) next.push(event);
    } else if (event.text) {
      if (last?.kind === event.kind) next[next.length - 1] = { ...last, text: `${last.text}${event.text}` };
      else next.push(event);
    }
  }
  return next;
}

interface Progress {
  steps: RunEvent[];
  started: boolean;
  ended: boolean;
  offline: boolean;
  /** Set while the latest word is that the model is silent or failing. */
  trouble?: RunNotice;
}

/** A run's events from its start, resumed from the cursor after a lost connection or an expired token. */
export function useProgress(runId: string, wanted: boolean): Progress {
  const api = useApi();
  const [progress, setProgress] = useState<Progress>({ steps: [], started: false, ended: false, offline: false });

  useEffect(() => {
    if (!wanted) return;
    const abort = new AbortController();
    const waiting: RunEvent[] = [];
    let steps: RunEvent[] = [];
    let after: string | undefined;
    let timer: number | undefined;

    // In batches, since an agent can send far more pieces than a page can draw.
    function paint(ended: boolean): void {
      clearTimeout(timer);
      timer = undefined;
      const notice = waiting.at(-1)?.notice;
      const trouble = !ended && notice && isPassing(notice) ? notice : undefined;
      steps = withEvents(steps, waiting.splice(0));
      setProgress((last) => ({ ...last, steps, started: true, ended, trouble }));
    }

    void follow(
      api,
      runEvents,
      {
        variables: () => ({ runId, after }),
        onUp: () => setProgress((last) => ({ ...last, offline: false })),
        onDown: () => setProgress((last) => ({ ...last, offline: true })),
        onData: ({ runEvents: event }) => {
          after = event.cursor;
          if (event.kind === "ENDED") {
            abort.abort();
            paint(true);
          } else {
            waiting.push(event);
            timer ??= setTimeout(paint, paintMs, false);
          }
        },
      },
      abort.signal,
    );
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [api, runId, wanted]);

  return progress;
}
