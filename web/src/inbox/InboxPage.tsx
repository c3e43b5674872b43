import "./inbox.css";
import { Bell, BellOff, History, Radio, WifiOff } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useLocation, useSearchParams } from "react-router";
import { useApi, usePaged } from "../api";
import { useMessages } from "../i18n";
import { useViewer } from "../session/viewer";
import { Await, Badge, Button, Empty, Notice, Page, Tabs } from "../ui";
import { useNotificationChoice } from "./attention";
import { EndedRequest } from "./EndedRequest";
import { messages } from "./messages";
import { recentRequestsQuery, requestQuery } from "./operations";
import type { Pending } from "./pending";
import { Linked, Waiting } from "./Waiting";

const auditorsRefreshMs = 10_000;

export function InboxPage({ pending }: { pending: Pending }): ReactNode {
  return useViewer().role === "AUDITOR" ? <AuditorsInbox /> : <OwnInbox pending={pending} />;
}

function AuditorsInbox(): ReactNode {
  const t = useMessages(messages);
  const linkedId = useSearchParams()[0].get("request");
  const api = useApi();
  // Only those who answer requests can subscribe to them.
  useEffect(() => {
    const refresh = (): void =>
      void (document.hidden || api.views.isFetching() || api.reloadViews(recentRequestsQuery, requestQuery));
    const timer = setInterval(refresh, auditorsRefreshMs);
    return () => clearInterval(timer);
  }, [api]);
  return (
    <Page narrow title={t.title} description={t.auditorDescription}>
      {linkedId ? <Linked id={linkedId} /> : <Recent withPending />}
    </Page>
  );
}

function OwnInbox({ pending }: { pending: Pending }): ReactNode {
  const t = useMessages(messages);
  const [search, setSearch] = useSearchParams();
  const visit = useLocation().key;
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
        {tab === "waiting" ? <Waiting pending={pending} linkedId={search.get("request")} visit={visit} /> : <Recent />}
      </Tabs>
      <p className="visually-hidden" role="status">
        {t.announce(requests.length)}
      </p>
    </Page>
  );
}

function Recent({ withPending }: { withPending?: boolean }): ReactNode {
  const t = useMessages(messages);
  const recent = usePaged(recentRequestsQuery, {}, (data) => data.permissionRequests);
  const shown = { ...recent, data: recent.data?.filter(({ open }) => withPending || !open) };
  return (
    <Await query={shown} empty={!recent.hasMore && <Empty icon={History} title={t.noHistory} />}>
      {(requests) => requests.map((request) => <EndedRequest key={request.id} request={request} />)}
    </Await>
  );
}
