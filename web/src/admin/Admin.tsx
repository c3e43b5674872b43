import "./admin.css";
import { ShieldX } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import { Link, Navigate, Route, Routes } from "react-router";
import { useMessages } from "../i18n";
import { useViewer } from "../session/viewer";
import { NotFound } from "../shell/NotFound";
import { Empty, Page } from "../ui";
import { BuiltinsPage } from "./builtins/BuiltinsPage";
import { CallbacksPage } from "./callbacks/CallbacksPage";
import { CoveragePage } from "./coverage/CoveragePage";
import { EvaluatePage } from "./evaluate/EvaluatePage";
import { type PageName, pagesOfRole } from "./links";
import { AuditPage } from "./logs/AuditPage";
import { ChangesPage } from "./logs/ChangesPage";
import { messages } from "./messages";
import { ProfilesPage } from "./profiles/ProfilesPage";
import { ProjectsPage } from "./projects/ProjectsPage";
import { RulesPage } from "./rules/RulesPage";
import { ToolsPage } from "./tools/ToolsPage";
import { ToolServersPage } from "./toolservers/ToolServersPage";
import { UsersPage } from "./users/UsersPage";
import { WebhooksPage } from "./webhooks/WebhooksPage";

const pages: Record<PageName, ComponentType> = {
  rules: RulesPage,
  callbacks: CallbacksPage,
  evaluate: EvaluatePage,
  tools: ToolsPage,
  projects: ProjectsPage,
  users: UsersPage,
  coverage: CoveragePage,
  profiles: ProfilesPage,
  builtins: BuiltinsPage,
  toolservers: ToolServersPage,
  webhooks: WebhooksPage,
  audit: AuditPage,
  changes: ChangesPage,
};

function Refusal(): ReactNode {
  const t = useMessages(messages);
  const auditor = useViewer().role === "AUDITOR";
  return (
    <Page title={t.refused}>
      <div className="card">
        <Empty icon={ShieldX} title={auditor ? t.refusedAuditor : t.refusedUser}>
          <p>{t.refusedRemedy}</p>
          {auditor ? <Link to="/admin/audit">{t.pages.audit}</Link> : <Link to="/inbox">{t.toInbox}</Link>}
        </Empty>
      </div>
    </Page>
  );
}

export default function Admin(): ReactNode {
  const allowed = pagesOfRole[useViewer().role];
  if (!allowed[0]) return <Refusal />;
  return (
    <Routes>
      <Route index element={<Navigate to={allowed[0]} replace />} />
      {Object.entries(pages).map(([name, Content]) => (
        <Route
          key={name}
          path={`${name}/:tab?`}
          element={allowed.includes(name as PageName) ? <Content /> : <Refusal />}
        />
      ))}
      <Route path="*" element={<NotFound />} />
    </Routes>
  );
}
