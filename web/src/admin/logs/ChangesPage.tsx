import { Eye, History, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { usePaged } from "../../api";
import { graphql } from "../../gql";
import type { AdminChangesQuery } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Await, Button, Dialog, Diff, Empty, Facts, Page, SafeText, Table, TextField } from "../../ui";
import { messages as shared } from "../messages";
import { type Closable, RowAction } from "../parts/dialogs";
import { linkTo, useFilters } from "../parts/filters";
import { type Kind, Name, NameAndId } from "../parts/names";
import { UserField, useUserFilter } from "../parts/users";
import { changedFields, diffOf, moveOf, subjectOf } from "./changes";
import { messages } from "./messages";
import { PeriodFields, type PeriodKey, usePeriod } from "./period";
import { Timestamp } from "./Timestamp";

const changesQuery = graphql(`
  query AdminChanges($filter: AdminEventFilter, $after: String) {
    adminEvents(filter: $filter, after: $after) {
      nodes {
        id
        timestamp
        actorUserId
        action
        target
        before
        after
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

type Change = AdminChangesQuery["adminEvents"]["nodes"][number];

export function ChangesPage(): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const filters = useFilters<"actorUserId" | "action" | "target" | PeriodKey>();
  const { values, set } = filters;
  const actorUserId = useUserFilter(filters.settled.actorUserId);
  const { action, target } = filters.settled;
  const { since, until, refresh } = usePeriod(filters.settled, "all");
  const changes = usePaged(
    changesQuery,
    { filter: { actorUserId, action, target, since, until } },
    (data) => data.adminEvents,
  );
  const filtered = Object.keys(values).length > 0;
  return (
    <Page
      title={a.pages.changes}
      description={t.changesDescription}
      actions={
        <Button icon={RefreshCw} onClick={refresh}>
          {a.refresh}
        </Button>
      }
    >
      <div className="filters" role="search">
        <TextField
          type="search"
          autoCapitalize="off"
          spellCheck={false}
          label={t.actionStarts}
          placeholder="aclRule"
          value={values.action ?? ""}
          onChange={(text) => set({ action: text })}
        />
        <UserField
          label={t.actor}
          blank={a.any}
          value={values.actorUserId ?? ""}
          onChange={(id) => set({ actorUserId: id })}
        />
        <TextField mono label={t.targetId} value={values.target ?? ""} onChange={(id) => set({ target: id })} />
        <PeriodFields filters={filters} usual="all" />
      </div>
      {filtered && (
        <div className="row">
          <Button size="small" variant="ghost" onClick={filters.clear}>
            {t.clearFilters}
          </Button>
        </div>
      )}
      <Await
        query={changes}
        empty={
          <Empty icon={History} title={t.noChanges}>
            {filtered && t.widen}
          </Empty>
        }
      >
        {(rows) => (
          <Table
            label={a.pages.changes}
            rows={rows}
            rowKey={(change) => change.id}
            columns={[
              { header: a.time, cell: (change) => <Timestamp time={change.timestamp} /> },
              {
                header: t.actor,
                cell: (change) => (
                  <div className="who">
                    <Name kind="user" id={change.actorUserId} />
                  </div>
                ),
              },
              { header: t.action, cell: (change) => <code>{change.action}</code> },
              {
                header: t.target,
                cell: (change) => (
                  <>
                    <Target change={change} />
                    <p className="hint">
                      <Summary change={change} />
                    </p>
                  </>
                ),
              },
              {
                header: words.actions,
                actions: true,
                cell: (change) => (
                  <RowAction
                    icon={Eye}
                    label={a.details}
                    of={t.change(change.id)}
                    dialog={(close) => <ChangeDialog change={change} onClose={close} />}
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

/** What the target's id is of, by the first word of the action. */
const targetKinds: Record<string, Kind> = {
  user: "user",
  preferences: "user",
  builtinSkill: "user",
  directoryGrant: "user",
  caller: "caller",
  project: "project",
  projectMember: "project",
  projectGroup: "project",
  toolPermissions: "subject",
  toolTemplate: "subject",
};

function Target({ change }: { change: Change }): ReactNode {
  const subject = subjectOf(change);
  const kind = targetKinds[change.action.split(".")[0] ?? ""];
  return subject === undefined && kind ? (
    <Name kind={kind} id={change.target} />
  ) : (
    <SafeText text={subject ?? change.target} limit={120} />
  );
}

function Summary({ change }: { change: Change }): ReactNode {
  const t = useMessages(messages);
  const move = moveOf(change);
  if (!move) return <SafeText text={changedFields(change).join(", ")} />;
  if (move.exact) return t.moved(move.from, move.to);
  return move.to > move.from ? t.movedDown : t.movedUp;
}

function ChangeDialog({ change, onClose }: Closable & { change: Change }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const diff = diffOf(change);
  return (
    <Dialog wide title={t.change(change.id)} onClose={onClose}>
      <Facts
        facts={[
          [t.action, <code>{change.action}</code>],
          [t.target, <Target change={change} />],
          [t.actor, <NameAndId id={change.actorUserId} />],
          [a.time, <Timestamp full time={change.timestamp} />],
          [
            t.targetId,
            change.target !== "" && (
              <Link to={linkTo("changes", { target: change.target })} onClick={onClose}>
                <SafeText code text={change.target} />
              </Link>
            ),
          ],
        ]}
      />
      {changedFields(change).includes("urlFingerprint") && <p className="hint">{t.urlChanged}</p>}
      {moveOf(change) ? (
        <p>
          <Summary change={change} />
        </p>
      ) : (
        diff && <Diff text={diff} />
      )}
    </Dialog>
  );
}
