import "./entries.css";
import { Flag } from "lucide-react";
import type { ReactNode } from "react";
import type { AdminAuditEntryFragment } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { Badge } from "../../ui";
import { messages } from "./messages";

/** What the agent reported, in a report's own entry or in that of its check. */
export function Ran({ entry }: { entry: AdminAuditEntryFragment }): ReactNode {
  const t = useMessages(messages);
  const { outcome, flag } = entry.report ?? entry;
  return (
    outcome && (
      <>
        {flag && (
          <Badge tone="danger" icon={Flag}>
            {t.flags[flag]}
          </Badge>
        )}{" "}
        <span className="hint">{t.outcomes[outcome]}</span>
      </>
    )
  );
}
