import { CheckCheck } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useQuery } from "../api";
import { useMessages } from "../i18n";
import { Empty, ErrorNotice, Loading, MoreActions, SafeText } from "../ui";
import type { Miss } from "./answer";
import { useChoice } from "./choice";
import { EndedRequest } from "./EndedRequest";
import { messages } from "./messages";
import { MissNotice } from "./MissNotice";
import { type Request, requestQuery } from "./operations";
import { byAge, type Pending } from "./pending";
import { RequestCard } from "./RequestCard";

interface Props {
  pending: Pending;
  linkedId: string | null;
  /** Changes each time that a link is followed, even the same one. */
  visit: string;
}

export function Waiting({ pending, linkedId, visit }: Props): ReactNode {
  const t = useMessages(messages);
  const { open: requests, connection } = pending;
  const { list, onChosen } = useChoice(requests);
  const [misses, setMisses] = useState<Miss[]>([]);
  const without = (held: Miss[], { id }: Request): Miss[] => held.filter(({ request }) => request.id !== id);
  const dismiss = (request: Request): void => setMisses((held) => without(held, request));
  const linkedAt = requests.findIndex(({ id }) => id === linkedId);

  // Older cards can arrive after the linked one, and push it down again. One that has ended is at the top.
  const shown = useRef<{ visit: string; at: number }>(undefined);
  useEffect(() => {
    if (!linkedId || (shown.current?.visit === visit && linkedAt <= shown.current.at)) return;
    shown.current = { visit, at: linkedAt };
    const card = list.current?.querySelectorAll("article")[linkedAt];
    card?.focus({ preventScroll: true });
    (card ?? document.body).scrollIntoView();
  }, [list, linkedId, linkedAt, visit]);

  // A notice takes its card's place, where the person is looking.
  const isWaiting = ({ id }: Request): boolean => requests.some((request) => request.id === id);
  const rows: { request: Request; miss?: Miss }[] = [
    ...requests.map((request) => ({ request })),
    ...misses.filter(({ request }) => !isWaiting(request)).map((miss) => ({ request: miss.request, miss })),
  ].sort((a, b) => byAge(a.request, b.request));

  return (
    <>
      {linkedId && linkedAt < 0 && connection === "live" && <Linked id={linkedId} />}
      {requests.length === 0 && connection === "connecting" && <Loading />}
      <div ref={list} className="stack" hidden={rows.length === 0}>
        {rows.map(({ request, miss }) =>
          miss ? (
            <MissNotice key={request.id} miss={miss} onClose={() => dismiss(request)}>
              <SafeText code text={request.resource} limit={300} />
              <MoreActions of={request} />
            </MissNotice>
          ) : (
            <RequestCard
              key={request.id}
              request={request}
              onChosen={() => onChosen(request)}
              onEnded={(ended) => {
                dismiss(request);
                pending.update(ended);
              }}
              onMissed={(missed) => setMisses((held) => [...without(held, request), missed])}
            />
          ),
        )}
        {requests.length > 0 && (
          <p className="hint shortcuts">
            <kbd>J</kbd> <kbd>K</kbd> {t.keys.move} <kbd>A</kbd> {t.keys.approve} <kbd>D</kbd> {t.keys.deny}
          </p>
        )}
      </div>
      {requests.length === 0 && connection === "live" && !linkedId && (
        <Empty icon={CheckCheck} title={t.empty}>
          {t.emptyHint}
        </Empty>
      )}
    </>
  );
}

/** What became of the request that a link names. */
export function Linked({ id }: { id: string }): ReactNode {
  const { data, error } = useQuery(requestQuery, { id });
  return data ? <EndedRequest request={data.permissionRequest} /> : <ErrorNotice error={error} />;
}
