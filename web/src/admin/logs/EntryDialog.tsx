import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphql } from "../../gql";
import type { AdminAuditEntryFragment, PermissionInput } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { useViewer } from "../../session/viewer";
import { Arguments, CodeBlock, Dialog, Facts, FurtherActions, Reason, ResultBadge, SafeText } from "../../ui";
import { messages as shared } from "../messages";
import { RulePattern, RuleResult } from "../rules/RuleSummary";
import { type Closable, RowAction } from "../parts/dialogs";
import { linkTo } from "../parts/filters";
import { Name, NameAndId } from "../parts/names";
import { messages } from "./messages";
import { Ran } from "./Ran";
import { Timestamp } from "./Timestamp";

graphql(`
  fragment AdminAuditEntry on AuditEntry {
    id
    timestamp
    callerId
    caller {
      name
    }
    userId
    permissionType
    resource
    access
    tool
    cwd
    arguments
    also {
      permissionType
      resource
      access
      tool
      cwd
      arguments
    }
    result
    decidedBy
    reason
    rule {
      ...AdminRule
    }
    answeredByUserId
    requestId
    projectId
    runId
    conversationId
    callId
    outcome
    flag
    checkId
    report {
      outcome
      flag
    }
  }
`);

/** Callers name their own conversations, so one is known by its user too. */
export function storyOf(userId: string, conversationId: string): string {
  return linkTo("audit", { userId, conversationId });
}

export function EntryDetails({ entry }: { entry: AdminAuditEntryFragment }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  return (
    <RowAction
      icon={Eye}
      label={a.details}
      of={t.entry(entry.id)}
      dialog={(close) => <EntryDialog entry={entry} onClose={close} />}
    />
  );
}

function EntryDialog({ entry, onClose }: Closable & { entry: AdminAuditEntryFragment }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const { role } = useViewer();
  const { callerId, permissionType, resource, access, tool, cwd, projectId } = entry;
  // An answer's __typename is not input.
  const also = entry.also.map((one) => ({ ...one, __typename: undefined }));
  const check: PermissionInput = {
    callerId,
    permissionType,
    resource,
    access,
    tool,
    cwd,
    arguments: entry.arguments,
    also,
    projectId,
  };
  const related = (key: string, id: string | null | undefined): ReactNode =>
    id && (
      <Link to={linkTo("audit", { [key]: id, period: "all" })} onClick={onClose}>
        <SafeText code text={id} />
      </Link>
    );
  const user = (key: "userId" | "answeredByUserId"): ReactNode =>
    entry[key] && (
      <Link to={linkTo("audit", { [key]: entry[key], period: "all" })} onClick={onClose}>
        <NameAndId id={entry[key]} />
      </Link>
    );
  const decides = !entry.outcome;
  return (
    <Dialog wide title={t.entry(entry.id)} onClose={onClose}>
      <CodeBlock copy text={resource} />
      <Arguments text={entry.arguments} />
      <FurtherActions of={entry} />
      <Facts
        facts={[
          [a.result, decides && <ResultBadge result={entry.result} />],
          [t.ran, (entry.outcome ?? entry.report) && <Ran entry={entry} />],
          [t.decidedBy, decides && words.stage[entry.decidedBy]],
          [t.reason, decides && <Reason text={entry.reason} />],
          [t.answeredBy, user("answeredByUserId")],
          [
            t.ruleThen,
            entry.rule && (
              <div className="stack tight">
                <RulePattern rule={entry.rule} />
                <RuleResult rule={entry.rule} />
              </div>
            ),
          ],
          [a.time, <Timestamp full time={entry.timestamp} />],
          [a.type, words.permissionType[permissionType]],
          [a.access, access && words.access[access]],
          [t.tool, tool && <SafeText code text={tool} />],
          [t.cwd, cwd && <SafeText code text={cwd} />],
          [a.user, user("userId")],
          [
            a.caller,
            <>
              <SafeText text={entry.caller?.name ?? ""} /> {related("callerId", callerId)}
            </>,
          ],
          [
            a.project,
            projectId && (
              <>
                <Name kind="project" id={projectId} /> {related("projectId", projectId)}
              </>
            ),
          ],
          [t.request, related("requestId", entry.requestId)],
          [t.run, related("runId", entry.runId)],
          [
            t.conversation,
            entry.conversationId && (
              <Link to={storyOf(entry.userId, entry.conversationId)} onClick={onClose}>
                <SafeText code text={entry.conversationId} />
              </Link>
            ),
          ],
          [t.callId, entry.callId && <SafeText code text={entry.callId} />],
        ]}
      />
      {role === "ADMIN" && (
        <div className="row end">
          <Link className="button button-secondary button-medium" to="/admin/evaluate" state={check}>
            {t.evaluateNow}
          </Link>
        </div>
      )}
    </Dialog>
  );
}
