import { useCallback, useEffect, useMemo, useState } from "react";
import { readPages, useApi } from "../api";
import { follow } from "../api/follow";
import { useViewer } from "../session/viewer";
import { pendingIdsQuery, recentRequestsQuery, type Request, requestQuery, requestUpdated } from "./operations";
import { closesAt, needsViewer } from "./standing";

export interface Pending {
  /** All that take an answer. Oldest first, so that a new request never moves the one being read. */
  open: Request[];
  /** Those of them that need the viewer, and do not just wait for others. */
  requests: Request[];
  connection: "connecting" | "live" | "offline";
  /** Takes in a request's new state. */
  update: (request: Request) => void;
}

export function byAge(a: Request, b: Request): number {
  return Date.parse(a.createdAt) - Date.parse(b.createdAt) || a.id.localeCompare(b.id, "en");
}

/** The requests that wait for the viewer, kept up to date. None wait for an auditor. */
export function usePending(): Pending {
  const api = useApi();
  const viewer = useViewer();
  const answers = viewer.role !== "AUDITOR";
  const [open, setOpen] = useState<Request[]>([]);
  const [connection, setConnection] = useState<Pending["connection"]>("connecting");

  const update = useCallback((request: Request) => {
    setOpen((held) => {
      const others = held.filter(({ id }) => id !== request.id);
      return request.open ? [...others, request].sort(byAge) : others;
    });
  }, []);

  useEffect(() => {
    if (!answers) return;
    const abort = new AbortController();
    let heard = new Set<string>();
    const reloadEnded = (): void => api.reloadViews(recentRequestsQuery, requestQuery);

    // The server repeats what is pending, but says nothing of what ended while the connection was down.
    async function dropEnded(): Promise<void> {
      const sinceUp = (heard = new Set<string>());
      const listed = await readPages(
        async (after) => (await api.query(pendingIdsQuery, { after }, abort.signal)).permissionRequests,
      ).catch(() => ({ nodes: [] }));
      if (sinceUp !== heard || abort.signal.aborted) return;
      const pending = new Set(listed.nodes.map(({ id }) => id));
      setOpen((held) => held.filter(({ id }) => pending.has(id) || sinceUp.has(id)));
      setConnection("live");
      reloadEnded();
    }

    void follow(
      api,
      requestUpdated,
      {
        variables: () => ({}),
        onUp: () => void dropEnded(),
        onDown: () => {
          heard = new Set();
          setConnection("offline");
        },
        onData: ({ permissionRequestUpdated: request }) => {
          heard.add(request.id);
          update(request);
          if (!request.open) reloadEnded();
        },
      },
      abort.signal,
    );
    return () => abort.abort();
  }, [api, answers, update]);

  useEffect(() => {
    if (open.length === 0) return;
    const timeLeft = (request: Request): number => Date.parse(closesAt(request)) - api.now();
    const timer = setTimeout(
      () => setOpen((held) => held.filter((request) => timeLeft(request) > 0)),
      Math.min(...open.map(timeLeft)),
    );
    return () => clearTimeout(timer);
  }, [api, open]);

  const requests = useMemo(() => open.filter((request) => needsViewer(request, viewer)), [open, viewer]);
  return { open, requests, connection, update };
}
