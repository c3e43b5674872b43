import { UserMinus } from "lucide-react";
import type { ReactNode } from "react";
import { useMutation, useQuery } from "../../api";
import { graphql } from "../../gql";
import type { ProfileGrant } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import type { Profile } from "../../skills/operations";
import { Await, Badge, type Column, Dialog, ErrorNotice, optionsOf, revealed, Switch, Table } from "../../ui";
import { messages as shared } from "../messages";
import { AddUserForm } from "../parts/AddUserForm";
import { type Closable, Confirm, RowAction } from "../parts/dialogs";
import { NameAndId } from "../parts/names";
import { messages } from "./messages";

const grantsQuery = graphql(`
  query AdminGrants($profileId: ID!) {
    agentProfile(profileId: $profileId) {
      grants {
        profileId
        userId
        role
        canRun
        canManageSkills
        canManageConfig
      }
    }
  }
`);

const addMutation = graphql(`
  mutation AdminAddGrant($profileId: ID!, $userId: ID!) {
    profileGrantSet(input: { profileId: $profileId, userId: $userId }, onlyIfNew: true) {
      userId
    }
  }
`);

const setMutation = graphql(`
  mutation AdminSetGrant($input: ProfileGrantUpdateInput!) {
    profileGrantUpdate(input: $input) {
      userId
    }
  }
`);

const revokeMutation = graphql(`
  mutation AdminRevokeGrant($profileId: ID!, $userId: ID!) {
    profileGrantRevoke(profileId: $profileId, userId: $userId) {
      userId
    }
  }
`);

export function GrantsDialog({
  profile: { profileId, displayName, kind },
  onClose,
}: Closable & { profile: Profile }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const query = useQuery(grantsQuery, { profileId });
  const set = useMutation(setMutation);
  const add = useMutation(addMutation);

  const columns: Column<ProfileGrant>[] = [
    {
      header: a.user,
      cell: ({ userId, role }) => (
        <>
          <NameAndId id={userId} /> {role === "OWNER" && <Badge>{t.owner}</Badge>}
        </>
      ),
    },
    ...optionsOf(t.rights).map(({ value: right, label }) => ({
      header: label,
      cell: (grant: ProfileGrant) => (
        <Switch
          label={a.of(label, revealed(grant.userId))}
          checked={grant[right]}
          onChange={(on) => set.run({ input: { profileId, userId: grant.userId, [right]: on } })}
        />
      ),
    })),
    {
      header: words.actions,
      actions: true,
      cell: ({ userId, role }) =>
        role !== "OWNER" && (
          <RowAction
            icon={UserMinus}
            label={a.revoke}
            of={userId}
            dialog={(close) => (
              <Confirm
                title={t.revokeTitle(revealed(userId))}
                submitLabel={a.revoke}
                mutation={revokeMutation}
                variables={{ profileId, userId }}
                onClose={close}
              >
                <p>{t.revokeHint}</p>
              </Confirm>
            )}
          />
        ),
    },
  ];

  return (
    <Dialog wide title={a.of(t.grants, revealed(displayName))} onClose={onClose}>
      <p className="muted">{t.grantsHints[kind]}</p>
      <Await query={query}>
        {({ agentProfile: { grants } }) => (
          <div className="stack">
            {kind === "SHARED" && (
              <AddUserForm listed={grants ?? []} action={add} onAdd={(userId) => add.run({ profileId, userId })} />
            )}
            <ErrorNotice error={set.error} />
            {grants?.length ? (
              <Table label={t.grants} columns={columns} rows={grants} rowKey={({ userId }) => userId} />
            ) : (
              <p className="hint">{t.noGrants}</p>
            )}
          </div>
        )}
      </Await>
    </Dialog>
  );
}
