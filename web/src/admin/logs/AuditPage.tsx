import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { useQuery } from "../../api";
import { graphql } from "../../gql";
import type { AuditFilter } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Button, Notice, Page } from "../../ui";
import { messages as shared } from "../messages";
import { keyOf, useFilters } from "../parts/filters";
import { useUserFilter } from "../parts/users";
import { AuditFilters, type Key, onlyFlagged, usualPeriod } from "./AuditFilters";
import { DecisionChart } from "./DecisionChart";
import { EntryTable } from "./EntryTable";
import { messages } from "./messages";
import { usePeriod } from "./period";
import { Story } from "./Story";

const flaggedQuery = graphql(`
  query AdminAnyFlagged($filter: AuditFilter) {
    auditEntries(filter: $filter, first: 1) {
      nodes {
        id
      }
    }
  }
`);

export function AuditPage(): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const filters = useFilters<Key>();
  const { settled } = filters;
  const period = usePeriod(settled, usualPeriod(settled));
  const userId = useUserFilter(settled.userId);
  const answeredByUserId = useUserFilter(settled.answeredByUserId);
  const { callerId, projectId, runId, requestId, resourceContains } = settled;
  const filter: AuditFilter = {
    ...{ userId, callerId, answeredByUserId, projectId, runId, requestId, resourceContains },
    conversationId: settled.conversationId?.trim(),
    flagged: settled.flagged === "true",
    permissionType: keyOf(words.permissionType, settled.permissionType),
    result: keyOf(words.result, settled.result),
    decidedBy: keyOf(words.stage, settled.decidedBy),
    since: period.since,
    until: period.until,
  };
  return (
    <Page
      title={a.pages.audit}
      description={t.auditDescription}
      actions={
        <Button icon={RefreshCw} onClick={period.refresh}>
          {a.refresh}
        </Button>
      }
    >
      <AuditFilters filters={filters} />
      {!filter.conversationId && !filter.flagged && (
        <>
          <FlaggedNotice filter={filter} onShow={() => filters.set(onlyFlagged)} />
          <DecisionChart
            filter={filter}
            now={period.now}
            onZoom={(since, until) => filters.set({ period: "custom", since, until })}
          />
        </>
      )}
      {filter.conversationId ? <Story filter={filter} /> : <EntryTable filter={filter} />}
    </Page>
  );
}

/** A call that had no check is in no list of checks, so the page says that there is one. */
function FlaggedNotice({ filter, onShow }: { filter: AuditFilter; onShow: () => void }): ReactNode {
  const t = useMessages(messages);
  const { data } = useQuery(flaggedQuery, { filter: { ...filter, ...onlyFlagged, flagged: true } });
  const show = (
    <Button size="small" onClick={onShow}>
      {t.showFlagged}
    </Button>
  );
  return (
    !!data?.auditEntries.nodes.length && (
      <Notice tone="warning" action={show}>
        {t.someFlagged}
      </Notice>
    )
  );
}
