import { useCallback, useEffect, useState } from "react";
import { readPages, useApi } from "../api";
import { follow } from "../api/follow";
import { useViewer } from "../session/viewer";
import { pendingIdsQuery, type Request, requestUpdated } from "./operations";

export interface Pending {
  /** Oldest first, so that a new request never moves the one being read. */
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
  const answers = useViewer().role !== "AUDITOR";
  const [requests, setRequests] = useState<Request[]>([]);
  const [connection, setConnection] = useState<Pending["connection"]>("connecting");

  const update = useCallback((request: Request) => {
    setRequests((held) => {
      if (request.status !== "PENDING") return held.filter(({ id }) => id !== request.id);
      if (held.some(({ id }) => id === request.id)) return held;
      return [...held, request].sort(byAge);
    });
  }, []);

  useEffect(() => {
    if (!answers) return;
    const abort = new AbortController();
    let heard = new Set<string>();

    // The server repeats what is pending, but says nothing of what ended while the connection was down.
    async function dropEnded(): Promise<void> {
      const sinceUp = (heard = new Set<string>());
      const listed = await readPages(
        async (after) => (await api.query(pendingIdsQuery, { after }, abort.signal)).permissionRequests,
      ).catch(() => ({ nodes: [] }));
      if (sinceUp !== heard || abort.signal.aborted) return;
      const pending = new Set(listed.nodes.map(({ id }) => id));
      setRequests((held) => held.filter(({ id }) => pending.has(id) || sinceUp.has(id)));
      setConnection("live");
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
        },
      },
      abort.signal,
    );
    return () => abort.abort();
  }, [api, answers, update]);

  useEffect(() => {
    if (requests.length === 0) return;
    const timeLeft = (request: Request): number => Date.parse(request.expiresAt) - api.now();
    const timer = setTimeout(
      () => setRequests((held) => held.filter((request) => timeLeft(request) > 0)),
      Math.min(...requests.map(timeLeft)),
    );
    return () => clearTimeout(timer);
  }, [api, requests]);

  return { requests, connection, update };
}
