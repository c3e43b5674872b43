import { Ban, Bot } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useApi, useMutation, usePaged } from "../../api";
import { graphql } from "../../gql";
import type { AdminUserCallersQuery } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Await, Badge, type Column, Empty, ErrorNotice, revealed, SafeText, Switch, Table } from "../../ui";
import { messages as shared } from "../messages";
import { Confirm, RowAction } from "../parts/dialogs";
import { linkTo } from "../parts/filters";
import { Name } from "../parts/names";
import { messages } from "./messages";

const callersQuery = graphql(`
  query AdminUserCallers($userId: ID!, $after: String) {
    callers(userId: $userId, after: $after) {
      nodes {
        id
        name
        isCurator
        useDefaultCallback
        hosted
        projectId
        expiresAt
        revokedAt
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const updateMutation = graphql(`
  mutation AdminUpdateCaller($input: CallerUpdateInput!) {
    callerUpdate(input: $input) {
      id
    }
  }
`);

const revokeMutation = graphql(`
  mutation AdminRevokeCaller($id: ID!) {
    callerRevoke(id: $id) {
      id
    }
  }
`);

type Caller = AdminUserCallersQuery["callers"]["nodes"][number];

export function Callers({ userId }: { userId: string }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const api = useApi();
  const callers = usePaged(callersQuery, { userId }, (data) => data.callers);
  const update = useMutation(updateMutation);

  function status({ revokedAt, expiresAt, hosted }: Caller): ReactNode {
    if (revokedAt) return <Badge tone="danger">{t.revoked}</Badge>;
    if (expiresAt && Date.parse(expiresAt) < api.now()) return <Badge tone="warning">{t.expired}</Badge>;
    return hosted ? <Badge>{t.hosted}</Badge> : <Badge tone="success">{t.active}</Badge>;
  }

  const setting = (header: string, field: "isCurator" | "useDefaultCallback"): Column<Caller> => ({
    header,
    cell: (caller) => (
      <Switch
        label={a.of(header, revealed(caller.name))}
        checked={caller[field]}
        disabled={!!caller.revokedAt || (caller.hosted && field === "isCurator")}
        onChange={(on) => update.run({ input: { id: caller.id, [field]: on } })}
      />
    ),
  });

  const columns: Column<Caller>[] = [
    {
      header: words.name,
      cell: ({ name, projectId }) => (
        <>
          <SafeText text={name} />
          {projectId && (
            <p className="hint">
              <Name kind="project" id={projectId} />
            </p>
          )}
        </>
      ),
    },
    { header: a.status, cell: status },
    setting(a.curator, "isCurator"),
    setting(t.defaultCallback, "useDefaultCallback"),
    {
      header: words.actions,
      actions: true,
      cell: ({ id, name, projectId, hosted, revokedAt }) =>
        !revokedAt && (
          <>
            <Link
              className="button button-secondary button-small"
              aria-label={a.of(t.tools, revealed(name))}
              to={linkTo("tools", { USER: userId, CALLER: id, ...(projectId && { PROJECT: projectId }) })}
            >
              {t.tools}
            </Link>
            {!hosted && (
              <RowAction
                icon={Ban}
                label={a.revoke}
                of={name}
                dialog={(close) => (
                  <Confirm
                    title={t.revokeCallerTitle(revealed(name))}
                    submitLabel={a.revoke}
                    mutation={revokeMutation}
                    variables={{ id }}
                    onClose={close}
                  >
                    <p>{t.revokeCallerHint}</p>
                  </Confirm>
                )}
              />
            )}
          </>
        ),
    },
  ];

  return (
    <>
      <ErrorNotice error={update.error} />
      <Await query={callers} empty={<Empty icon={Bot} title={t.noCallers} />}>
        {(rows) => <Table label={t.callers} columns={columns} rows={rows} rowKey={({ id }) => id} />}
      </Await>
    </>
  );
}
