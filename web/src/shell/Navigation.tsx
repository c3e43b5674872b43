import { Inbox, LogOut, Settings, Sparkles, SquareTerminal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { NavLink } from "react-router";
import { type NavigationLink, useAdminLinks } from "../admin/links";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import type { DemoUser } from "../session/config";
import { session } from "../session/session";
import { useViewer } from "../session/viewer";
import { ErrorNotice, IconButton, revealed, SelectField } from "../ui";
import { AppearanceControls } from "./AppearanceControls";
import { messages } from "./messages";
import { useLeave } from "./unsaved";

function Item({ to, label, icon: Icon, children }: NavigationLink & { children?: ReactNode }): ReactNode {
  return (
    <NavLink to={to} className="nav-link">
      <Icon />
      <span className="grow">{label}</span>
      {children}
    </NavLink>
  );
}

export function Navigation({ waiting }: { waiting: number }): ReactNode {
  const t = useMessages(messages);
  const adminLinks = useAdminLinks();
  return (
    <nav aria-label={t.navigation}>
      <Item to="/inbox" label={t.inbox} icon={Inbox}>
        {waiting > 0 && (
          <span className="nav-count">
            {waiting}
            <span className="visually-hidden"> {t.waiting}</span>
          </span>
        )}
      </Item>
      <Item to="/sidebar" label={t.pageAi} icon={Sparkles} />
      <Item to="/settings" label={t.settings} icon={Settings} />
      <Item to="/playground" label={t.playground} icon={SquareTerminal} />
      {adminLinks.length > 0 && <p className="nav-heading">{t.admin}</p>}
      {adminLinks.map((link) => (
        <Item key={link.to} {...link} />
      ))}
    </nav>
  );
}

export function Account({ demoUsers }: { demoUsers?: DemoUser[] }): ReactNode {
  const t = useMessages(messages);
  const { role } = useMessages(common);
  const viewer = useViewer();
  const name = revealed(viewer.name ?? viewer.id);
  const leave = useLeave();
  const [error, setError] = useState<Error>();
  return (
    <div className="account stack tight">
      {demoUsers && (
        <SelectField
          label={t.demoUser}
          value={viewer.id}
          onChange={(id) => leave(() => void session.signInAsDemoUser(id).catch(setError))}
          options={[
            ...demoUsers.map((user) => ({ value: user.id, label: user.name })),
            ...(demoUsers.some((user) => user.id === viewer.id) ? [] : [{ value: viewer.id, label: name }]),
          ]}
        />
      )}
      <ErrorNotice error={error} />
      <AppearanceControls />
      <div className="account-user">
        <span className="avatar" aria-hidden>
          {Array.from(name)[0]}
        </span>
        <div className="grow">
          <p className="strong safe-text">{name}</p>
          <p className="hint">{role[viewer.role]}</p>
        </div>
        <IconButton icon={LogOut} label={t.signOut} onClick={() => leave(() => void session.signOut())} />
      </div>
    </div>
  );
}
