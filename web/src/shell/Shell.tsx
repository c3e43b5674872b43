import { Menu, X } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { Link, Navigate, Route, Routes, useLocation } from "react-router";
import { useMessages } from "../i18n";
import { useAttention } from "../inbox/attention";
import { InboxPage } from "../inbox/InboxPage";
import { usePending } from "../inbox/pending";
import type { ConsoleConfig } from "../session/config";
import { IconButton, Loading } from "../ui";
import { CrashBoundary } from "./CrashBoundary";
import { messages } from "./messages";
import { Account, Navigation } from "./Navigation";
import { NotFound } from "./NotFound";

const Admin = lazy(() => import("../admin/Admin"));
const ConnectPage = lazy(() => import("../connect/ConnectPage"));
const Playground = lazy(() => import("../playground/Playground"));
const SettingsPage = lazy(() => import("../settings/SettingsPage"));
const SidebarPage = lazy(() => import("../sidebar/SidebarPage"));

export function Shell({ config }: { config: ConsoleConfig }): ReactNode {
  const t = useMessages(messages);
  const location = useLocation();
  const [menuOpenAt, setMenuOpenAt] = useState<string>();
  const menuOpen = menuOpenAt === location.key;
  const pending = usePending();
  useAttention(pending.requests);
  return (
    <div className="shell">
      <header className="shell-side" data-open={menuOpen}>
        <a className="skip-link" href="#content">
          {t.skip}
        </a>
        <div className="brand">
          <img src="/icon.svg" alt="" width={26} height={26} />
          <span className="grow">Gatehouse</span>
          {pending.requests.length > 0 && (
            <Link to="/inbox" className="nav-count">
              {pending.requests.length}
              <span className="visually-hidden"> {t.waiting}</span>
            </Link>
          )}
          <IconButton
            icon={menuOpen ? X : Menu}
            label={t.menu}
            aria-expanded={menuOpen}
            onClick={() => setMenuOpenAt(menuOpen ? undefined : location.key)}
          />
        </div>
        <div className="shell-menu">
          <Navigation waiting={pending.requests.length} />
          <Account demoUsers={config.demoUsers} />
        </div>
      </header>
      <main id="content" tabIndex={-1}>
        <CrashBoundary key={location.pathname.split("/")[1]}>
          <Suspense fallback={<Loading />}>
            <Routes>
              <Route index element={<Navigate to="/inbox" replace />} />
              <Route path="inbox" element={<InboxPage pending={pending} />} />
              <Route path="sidebar" element={<SidebarPage />} />
              <Route path="settings/:tab?" element={<SettingsPage />} />
              <Route path="connect" element={<ConnectPage />} />
              <Route path="playground" element={<Playground />} />
              <Route path="admin/*" element={<Admin />} />
              <Route path="*" element={<NotFound />} />
            </Routes>
          </Suspense>
        </CrashBoundary>
      </main>
    </div>
  );
}
