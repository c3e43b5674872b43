import { Users } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useMutation, usePaged } from "../../api";
import { graphql } from "../../gql";
import type { AdminUsersQuery } from "../../gql/graphql";
import { useFormat, useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { useViewer } from "../../session/viewer";
import {
  Await,
  Badge,
  type Column,
  Dialog,
  Empty,
  ErrorNotice,
  Page,
  revealed,
  SafeText,
  Switch,
  Table,
  TextField,
} from "../../ui";
import { messages as shared } from "../messages";
import { ConfirmedSwitch } from "../parts/ConfirmedSwitch";
import { Confirm, DialogButton } from "../parts/dialogs";
import { linkTo, useFilters } from "../parts/filters";
import { Callers } from "./Callers";
import { Folders } from "./Folders";
import { messages } from "./messages";

const usersQuery = graphql(`
  query AdminUsers($search: String, $after: String) {
    users(search: $search, after: $after) {
      nodes {
        id
        name
        email
        role
        disabled
        canCreateCurators
        groups
        groupsAt
        createdAt
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const updateMutation = graphql(`
  mutation AdminUpdateUser($input: UserUpdateInput!) {
    userUpdate(input: $input) {
      id
    }
  }
`);

const groupsShown = 6;

type User = AdminUsersQuery["users"]["nodes"][number];

export function UsersPage(): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const format = useFormat();
  const viewer = useViewer();
  const filters = useFilters<"search">();
  const users = usePaged(usersQuery, { search: filters.settled.search?.trim() }, (data) => data.users);
  const update = useMutation(updateMutation);
  const labelOf = (action: string, user: User): string => a.of(action, revealed(user.id));

  const columns: Column<User>[] = [
    {
      header: a.user,
      cell: ({ id, name, email, disabled }) => (
        <>
          <p className="row">
            <span className="strong">
              <SafeText text={name || id} />
            </span>
            {id === viewer.id && <Badge>{t.you}</Badge>}
            {disabled && <Badge tone="danger">{t.disabled}</Badge>}
          </p>
          <p className="hint">
            <SafeText text={[name && name !== id && id, email].filter(Boolean).join(" · ")} />
          </p>
        </>
      ),
    },
    {
      header: t.role,
      cell: ({ role }) => <Badge tone={role === "USER" ? "neutral" : "accent"}>{words.role[role]}</Badge>,
    },
    {
      header: t.groups,
      cell: ({ groups, groupsAt }) =>
        groupsAt &&
        groups.length > 0 && (
          <>
            {groups.length > groupsShown ? (
              <details>
                <summary>{t.groupCount(groups.length)}</summary>
                <SafeText text={groups.join(", ")} />
              </details>
            ) : (
              <SafeText text={groups.join(", ")} />
            )}
            <p className="hint">{t.groupsAt(format.dateTime(groupsAt))}</p>
          </>
        ),
    },
    { header: t.firstSeen, cell: ({ createdAt }) => <span className="hint">{format.dateTime(createdAt)}</span> },
    {
      header: t.curators,
      cell: (user) => (
        <Switch
          label={labelOf(t.curators, user)}
          checked={user.canCreateCurators}
          onChange={(canCreateCurators) => update.run({ input: { userId: user.id, canCreateCurators } })}
        />
      ),
    },
    {
      header: a.enabled,
      cell: (user) => (
        <ConfirmedSwitch
          label={labelOf(a.enabled, user)}
          checked={!user.disabled}
          disabled={user.id === viewer.id}
          confirmWhenTurned={false}
          onChange={() => update.run({ input: { userId: user.id, disabled: false } })}
          dialog={(close) => (
            <Confirm
              title={t.disableTitle(revealed(user.name || user.id))}
              submitLabel={t.disable}
              mutation={updateMutation}
              variables={{ input: { userId: user.id, disabled: true } }}
              onClose={close}
            >
              <p>{t.disableHint}</p>
            </Confirm>
          )}
        />
      ),
    },
    {
      header: words.actions,
      actions: true,
      cell: (user) => (
        <>
          <DialogButton
            size="small"
            aria-label={labelOf(t.callers, user)}
            dialog={(close) => (
              <Dialog wide title={a.of(t.callers, revealed(user.name || user.id))} onClose={close}>
                <Callers userId={user.id} />
                <div className="row links">
                  <Link to={linkTo("tools", { USER: user.id })}>{a.pages.tools}</Link>
                  <Link to={linkTo("profiles", { ownerUserId: user.id })}>{a.pages.profiles}</Link>
                  <Link to={linkTo("audit", { userId: user.id })}>{a.pages.audit}</Link>
                </div>
              </Dialog>
            )}
          >
            {t.callers}
          </DialogButton>
          <DialogButton
            size="small"
            aria-label={labelOf(t.folders, user)}
            dialog={(close) => (
              <Dialog wide title={a.of(t.folders, revealed(user.name || user.id))} onClose={close}>
                <Folders userId={user.id} />
              </Dialog>
            )}
          >
            {t.folders}
          </DialogButton>
        </>
      ),
    },
  ];

  return (
    <Page title={a.pages.users} description={t.description}>
      <div className="inline-form" role="search">
        <TextField
          type="search"
          hideLabel
          label={t.search}
          placeholder={t.search}
          value={filters.values.search ?? ""}
          onChange={(search) => filters.set({ search })}
        />
      </div>
      <ErrorNotice error={update.error} />
      <Await query={users} empty={<Empty icon={Users} title={t.empty} />}>
        {(rows) => <Table label={a.pages.users} columns={columns} rows={rows} rowKey={({ id }) => id} />}
      </Await>
      <p className="hint">{t.curatorsHint}</p>
    </Page>
  );
}
