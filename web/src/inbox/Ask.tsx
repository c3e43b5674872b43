import { type ReactNode, useEffect, useState } from "react";
import { useApi } from "../api";
import { follow } from "../api/follow";
import type { Miss } from "./answer";
import { EndedRequest } from "./EndedRequest";
import { MissNotice } from "./MissNotice";
import { type Request, requestQuery, requestUpdated } from "./operations";
import { RequestCard } from "./RequestCard";
import { needsGroup } from "./standing";

/** A run reports only when its wait starts and ends. A group's approvals come in between, and after. */
function useLatest(reported: Request): Request {
  const api = useApi();
  const [heard, setHeard] = useState<Request>();
  const latest = reported.open ? (heard ?? reported) : reported;
  const { id } = reported;
  const follows = latest.open && needsGroup(latest);

  useEffect(() => {
    if (!follows) return;
    const abort = new AbortController();
    // The server repeats what is open, but says nothing of what closed while the connection was down.
    async function noticeEnd(): Promise<void> {
      const read = await api.query(requestQuery, { id }, abort.signal).catch(() => undefined);
      if (read && !read.permissionRequest.open) setHeard(read.permissionRequest);
    }
    void follow(
      api,
      requestUpdated,
      {
        variables: () => ({}),
        onUp: () => void noticeEnd(),
        onDown: () => undefined, // The run's own subscription tells of it.
        onData: ({ permissionRequestUpdated: request }) => request.id === id && setHeard(request),
      },
      abort.signal,
    );
    return () => abort.abort();
  }, [api, id, follows]);

  return latest;
}

/** A run's request, in its conversation. `ended` says that the run has. */
export function Ask({ request: reported, ended }: { request: Request; ended: boolean }): ReactNode {
  const request = useLatest(reported);
  const [miss, setMiss] = useState<Miss>();
  const takesAnswer = request.open && (!ended || needsGroup(request));
  if (takesAnswer && !miss) return <RequestCard request={request} onMissed={setMiss} />;
  return (
    <>
      {miss && <MissNotice miss={miss} onClose={() => setMiss(undefined)} />}
      <EndedRequest request={miss?.ended ?? request} />
    </>
  );
}
