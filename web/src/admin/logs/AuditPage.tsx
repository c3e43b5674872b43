import { Eye, RefreshCw, ScrollText, SlidersHorizontal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { usePaged } from "../../api";
import { graphql } from "../../gql";
import type { AuditFilter } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Await, Button, Empty, MoreActions, Page, ResultBadge, SafeText, Table, TextField } from "../../ui";
import { messages as shared } from "../messages";
import { RowAction } from "../parts/dialogs";
import { type Filters, keyOf, useFilters } from "../parts/filters";
import { Name } from "../parts/names";
import { CallerField, OptionalSelect, ProjectField } from "../parts/pickers";
import { UserField, useUserFilter } from "../parts/users";
import { DecisionChart } from "./DecisionChart";
import { EntryDialog } from "./EntryDialog";
import { messages } from "./messages";
import { PeriodFields, type PeriodKey, usePeriod } from "./period";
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

const rarerKeys = [
  "callerId",
  "permissionType",
  "decidedBy",
  "projectId",
  "answeredByUserId",
  "requestId",
  "runId",
] as const;
type Key = keyof AuditFilter | PeriodKey;

export function AuditPage(): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const filters = useFilters<Key>();
  const { settled } = filters;
  const period = usePeriod(settled, "day");
  const userId = useUserFilter(settled.userId);
  const answeredByUserId = useUserFilter(settled.answeredByUserId);
  const { callerId, projectId, runId, requestId, resourceContains } = settled;
  const filter: AuditFilter = {
    ...{ userId, callerId, answeredByUserId, projectId, runId, requestId, resourceContains },
    permissionType: keyOf(words.permissionType, settled.permissionType),
    result: keyOf(words.result, settled.result),
    decidedBy: keyOf(words.stage, settled.decidedBy),
    since: period.since,
    until: period.until,
  };
  const entries = usePaged(entriesQuery, { filter }, (data) => data.auditEntries);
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
      <DecisionChart
        filter={filter}
        now={period.now}
        onZoom={(since, until) => filters.set({ period: "custom", since, until })}
      />
      <Await
        query={entries}
        empty={
          <Empty icon={ScrollText} title={t.noEntries}>
            {t.widen}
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
              { header: a.result, cell: (entry) => <ResultBadge result={entry.result} /> },
              {
                header: t.decidedBy,
                cell: (entry) => (
                  <>
                    <p className="who">{words.stage[entry.decidedBy]}</p>
                    {entry.answeredByUserId && (
                      <p className="hint">
                        <Name kind="user" id={entry.answeredByUserId} />
                      </p>
                    )}
                  </>
                ),
              },
              {
                header: words.actions,
                actions: true,
                cell: (entry) => (
                  <RowAction
                    icon={Eye}
                    label={a.details}
                    of={t.entry(entry.id)}
                    dialog={(close) => <EntryDialog entry={entry} onClose={close} />}
                  />
                ),
              },
            ]}
          />
        )}
      </Await>
    </Page>
  );
}

function AuditFilters({ filters }: { filters: Filters<Key> }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const { values, set } = filters;
  const [opened, setOpened] = useState<boolean>();
  const rarerInUse = rarerKeys.filter((key) => values[key]).length;
  if (opened === undefined && rarerInUse > 0) setOpened(true);
  const text = (key: Key): { value: string; onChange: (value: string) => void } => ({
    value: values[key] ?? "",
    onChange: (value) => set({ [key]: value }),
  });
  return (
    <div className="stack tight" role="search">
      <div className="filters">
        <TextField type="search" label={t.resourceContains} {...text("resourceContains")} />
        <UserField blank={a.any} {...text("userId")} />
        <OptionalSelect
          label={a.result}
          names={words.result}
          value={keyOf(words.result, values.result)}
          onChange={(result) => set({ result })}
        />
        <PeriodFields filters={filters} usual="day" />
        {opened && (
          <>
            <CallerField withRevoked userId={values.userId} {...text("callerId")} />
            <OptionalSelect
              label={a.type}
              names={words.permissionType}
              value={keyOf(words.permissionType, values.permissionType)}
              onChange={(permissionType) => set({ permissionType })}
            />
            <OptionalSelect
              label={t.decidedBy}
              names={words.stage}
              value={keyOf(words.stage, values.decidedBy)}
              onChange={(decidedBy) => set({ decidedBy })}
            />
            <ProjectField {...text("projectId")} />
            <UserField label={t.answeredBy} blank={a.any} {...text("answeredByUserId")} />
            <TextField mono label={t.request} {...text("requestId")} />
            <TextField mono label={t.run} {...text("runId")} />
          </>
        )}
      </div>
      <div className="row">
        <Button
          size="small"
          variant="ghost"
          icon={SlidersHorizontal}
          aria-expanded={!!opened}
          onClick={() => setOpened(!opened)}
        >
          {opened ? t.fewerFilters : t.moreFilters(rarerInUse)}
        </Button>
        {Object.keys(values).length > 0 && (
          <Button size="small" variant="ghost" onClick={filters.clear}>
            {t.clearFilters}
          </Button>
        )}
      </div>
    </div>
  );
}
