import { MessagesSquare, ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { usePaged } from "../../api";
import { graphql } from "../../gql";
import type { AdminAuditEntryFragment, AuditFilter } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Await, Empty, IconButton, MoreActions, ResultBadge, SafeText, Table } from "../../ui";
import { messages as shared } from "../messages";
import { Name } from "../parts/names";
import { EntryDetails, storyOf } from "./EntryDialog";
import { messages } from "./messages";
import { Ran } from "./Ran";
import { Timestamp } from "./Timestamp";

const entriesQuery = graphql(`
  query AdminAudit($filter: AuditFilter, $after: String) {
    auditEntries(filter: $filter, after: $after) {
      nodes {
        ...AdminAuditEntry
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export function EntryTable({ filter }: { filter: AuditFilter }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const navigate = useNavigate();
  const entries = usePaged(entriesQuery, { filter }, (data) => data.auditEntries);
  const decidedBy = {
    header: t.decidedBy,
    cell: (entry: AdminAuditEntryFragment) => (
      <>
        <p className="who">{words.stage[entry.decidedBy]}</p>
        {entry.answeredByUserId && (
          <p className="hint">
            <Name kind="user" id={entry.answeredByUserId} />
          </p>
        )}
      </>
    ),
  };
  return (
    <Await
      query={entries}
      empty={
        <Empty icon={ScrollText} title={filter.flagged ? t.noneFlagged : t.noEntries}>
          {filter.flagged ? t.onlyReported : t.widen}
        </Empty>
      }
    >
      {(rows) => (
        <Table
          label={a.pages.audit}
          rows={rows}
          rowKey={(entry) => entry.id}
          columns={[
            { header: a.time, cell: (entry) => <Timestamp time={entry.timestamp} /> },
            {
              header: a.caller,
              cell: (entry) => (
                <div className="who">
                  <SafeText text={entry.caller?.name ?? entry.callerId} />
                  <p className="hint">
                    <Name kind="user" id={entry.userId} />
                  </p>
                </div>
              ),
            },
            {
              header: a.resource,
              cell: (entry) => (
                <>
                  <SafeText code text={entry.resource} limit={160} />
                  <MoreActions of={entry} />
                  <p className="hint">
                    {words.permissionType[entry.permissionType]}
                    {entry.access && ` · ${words.access[entry.access]}`}
                  </p>
                </>
              ),
            },
            {
              header: a.result,
              cell: (entry) => (
                <div className="entry-result">
                  {!entry.outcome && <ResultBadge result={entry.result} />}
                  <Ran entry={entry} />
                </div>
              ),
            },
            ...(filter.flagged ? [] : [decidedBy]),
            {
              header: words.actions,
              actions: true,
              cell: (entry) => (
                <>
                  {entry.conversationId && (
                    <IconButton
                      size="small"
                      icon={MessagesSquare}
                      label={t.readConversation}
                      onClick={() => void navigate(storyOf(entry.userId, entry.conversationId ?? ""))}
                    />
                  )}
                  <EntryDetails entry={entry} />
                </>
              ),
            },
          ]}
        />
      )}
    </Await>
  );
}
