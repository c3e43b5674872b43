import "./inbox.css";
import { Bell, BellOff, CheckCheck, History, Radio, WifiOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "react-router";
import { usePaged, useQuery } from "../api";
import { useMessages } from "../i18n";
import { useViewer } from "../session/viewer";
import { Await, Badge, Button, Empty, ErrorNotice, Loading, MoreActions, Notice, Page, SafeText, Tabs } from "../ui";
import type { Miss } from "./answer";
import { useNotificationChoice } from "./attention";
import { useChoice } from "./choice";
import { EndedRequest } from "./EndedRequest";
import { messages } from "./messages";
import { MissNotice } from "./MissNotice";
import { recentRequestsQuery, type Request, requestQuery } from "./operations";
import { byAge, type Pending } from "./pending";
import { RequestCard } from "./RequestCard";

export function InboxPage({ pending }: { pending: Pending }): ReactNode {
  return useViewer().role === "AUDITOR" ? <AuditorsInbox /> : <OwnInbox pending={pending} />;
}

function AuditorsInbox(): ReactNode {
  const t = useMessages(messages);
  const linkedId = useSearchParams()[0].get("request");
  return (
    <Page narrow title={t.title} description={t.auditorDescription}>
      {linkedId ? <Linked id={linkedId} /> : <Recent withPending />}
    </Page>
  );
}

function OwnInbox({ pending }: { pending: Pending }): ReactNode {
  const t = useMessages(messages);
  const [search, setSearch] = useSearchParams();
  const tab = search.get("tab") === "history" ? "history" : "waiting";
  const [notify, setNotify] = useNotificationChoice();
  const [blocked, setBlocked] = useState(false);
  const { connection, requests } = pending;

  async function toggleNotifications(): Promise<void> {
    const granted = !notify && (await Notification.requestPermission()) === "granted";
    setBlocked(!notify && !granted);
    setNotify(granted);
  }

  const actions = (
    <>
      <Badge
        tone={({ live: "success", connecting: "neutral", offline: "danger" } as const)[connection]}
        icon={connection === "offline" ? WifiOff : Radio}
      >
        {t[connection]}
      </Badge>
      {"Notification" in window && (
        <Button size="small" icon={notify ? BellOff : Bell} onClick={() => void toggleNotifications()}>
          {notify ? t.notifyOff : t.notifyOn}
        </Button>
      )}
    </>
  );

  return (
    <Page narrow title={t.title} description={t.description} actions={actions}>
      {blocked && <Notice tone="warning">{t.notifyBlocked}</Notice>}
      {connection === "offline" && (
        <Notice tone="danger" icon={WifiOff}>
          {t.offlineNotice}
        </Notice>
      )}
      <Tabs
        label={t.title}
        value={tab}
        onChange={(next) => setSearch(next === "history" ? { tab: next } : {})}
        tabs={[
          { value: "waiting", label: t.waiting(requests.length) },
          { value: "history", label: t.history },
        ]}
      >
        {tab === "waiting" ? <Waiting pending={pending} linkedId={search.get("request")} /> : <Recent />}
      </Tabs>
      <p className="visually-hidden" role="status">
        {t.announce(requests.length)}
      </p>
    </Page>
  );
}

function Waiting({ pending, linkedId }: { pending: Pending; linkedId: string | null }): ReactNode {
  const t = useMessages(messages);
  const { requests, connection } = pending;
  const { list, onChosen } = useChoice(requests);
  const [misses, setMisses] = useState<Miss[]>([]);
  const without = (held: Miss[], { id }: Request): Miss[] => held.filter(({ request }) => request.id !== id);
  const dismiss = (request: Request): void => setMisses((held) => without(held, request));

  // A notice takes its card's place, where the person is looking.
  const isWaiting = ({ id }: Request): boolean => requests.some((request) => request.id === id);
  const rows: { request: Request; miss?: Miss }[] = [
    ...requests.map((request) => ({ request })),
    ...misses.filter(({ request }) => !isWaiting(request)).map((miss) => ({ request: miss.request, miss })),
  ].sort((a, b) => byAge(a.request, b.request));

  return (
    <>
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
              focused={request.id === linkedId}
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
      {linkedId && connection === "live" && !requests.some(({ id }) => id === linkedId) && <Linked id={linkedId} />}
    </>
  );
}

/** What became of the request that a link names. */
function Linked({ id }: { id: string }): ReactNode {
  const { data, error } = useQuery(requestQuery, { id });
  return data ? <EndedRequest request={data.permissionRequest} /> : <ErrorNotice error={error} />;
}

function Recent({ withPending }: { withPending?: boolean }): ReactNode {
  const t = useMessages(messages);
  const recent = usePaged(recentRequestsQuery, {}, (data) => data.permissionRequests);
  const shown = { ...recent, data: recent.data?.filter(({ status }) => withPending || status !== "PENDING") };
  return (
    <Await query={shown} empty={!recent.hasMore && <Empty icon={History} title={t.noHistory} />}>
      {(requests) => requests.map((request) => <EndedRequest key={request.id} request={request} />)}
    </Await>
  );
}
