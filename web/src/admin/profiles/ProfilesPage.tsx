import { IdCard, Pencil, Plus, SlidersHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { useMutation, usePaged } from "../../api";
import { graphql } from "../../gql";
import type { AdminProfilesQuery } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { ProfileDialog } from "../../settings/ProfileDialog";
import { Await, Badge, type Column, Empty, ErrorNotice, Page, revealed, SafeText, Table } from "../../ui";
import { messages as shared } from "../messages";
import { ConfirmedSwitch } from "../parts/ConfirmedSwitch";
import { Confirm, DeleteAction, DialogButton, NameDialog, RowAction } from "../parts/dialogs";
import { keyOf, useFilters } from "../parts/filters";
import { Name } from "../parts/names";
import { OptionalSelect } from "../parts/pickers";
import { UserField, useUserFilter } from "../parts/users";
import { GrantsDialog } from "./GrantsDialog";
import { messages } from "./messages";

const profilesQuery = graphql(`
  query AdminProfiles($ownerUserId: ID, $kind: ProfileKind, $after: String) {
    allAgentProfiles(ownerUserId: $ownerUserId, kind: $kind, after: $after) {
      nodes {
        ...Profile
        published
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const createMutation = graphql(`
  mutation AdminCreateProfile($displayName: String!, $idempotencyKey: String) {
    profileCreate(input: { displayName: $displayName, kind: SHARED }, idempotencyKey: $idempotencyKey) {
      profileId
    }
  }
`);

const updateMutation = graphql(`
  mutation AdminUpdateProfile($input: ProfileUpdateInput!) {
    profileUpdate(input: $input) {
      profileId
    }
  }
`);

const deleteMutation = graphql(`
  mutation AdminDeleteProfile($profileId: ID!) {
    profileDelete(profileId: $profileId) {
      profileId
    }
  }
`);

type Profile = AdminProfilesQuery["allAgentProfiles"]["nodes"][number];

/** Most personal profiles have the same name, so theirs comes with the owner. */
function titleOf({ displayName, ownerUserId }: Pick<Profile, "displayName" | "ownerUserId">): string {
  return revealed(ownerUserId ? `${displayName} (${ownerUserId})` : displayName);
}

export function ProfilesPage(): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const { values, settled, set } = useFilters<"ownerUserId" | "kind">();
  const ownerUserId = useUserFilter(settled.ownerUserId);
  const profiles = usePaged(
    profilesQuery,
    { ownerUserId, kind: keyOf(t.kinds, settled.kind) },
    (data) => data.allAgentProfiles,
  );
  const update = useMutation(updateMutation);

  const columns: Column<Profile>[] = [
    {
      header: words.name,
      cell: ({ displayName, agentId }) => (
        <>
          <p className="strong">
            <SafeText text={displayName} />
          </p>
          <p className="hint">
            <SafeText text={agentId} />
          </p>
        </>
      ),
    },
    {
      header: t.owner,
      cell: ({ ownerUserId }) =>
        ownerUserId ? <Name kind="user" id={ownerUserId} /> : <Badge tone="accent">{t.kinds.SHARED}</Badge>,
    },
    {
      header: t.published,
      cell: ({ profileId, displayName, kind, published }) =>
        kind === "SHARED" && (
          <ConfirmedSwitch
            label={a.of(t.published, revealed(displayName))}
            checked={published}
            confirmWhenTurned
            onChange={() => update.run({ input: { profileId, published: false } })}
            dialog={(close) => (
              <Confirm
                harmless
                title={t.publishTitle(revealed(displayName))}
                submitLabel={t.publish}
                mutation={updateMutation}
                variables={{ input: { profileId, published: true } }}
                onClose={close}
              >
                <p>{t.publishHint}</p>
              </Confirm>
            )}
          />
        ),
    },
    {
      header: a.enabled,
      cell: ({ profileId, status, ...named }) => (
        <ConfirmedSwitch
          label={a.of(a.enabled, titleOf(named))}
          checked={status === "ACTIVE"}
          confirmWhenTurned={false}
          onChange={() => update.run({ input: { profileId, status: "ACTIVE" } })}
          dialog={(close) => (
            <Confirm
              title={t.disableTitle(titleOf(named))}
              submitLabel={t.disable}
              mutation={updateMutation}
              variables={{ input: { profileId, status: "DISABLED" } }}
              onClose={close}
            >
              <p>{t.disableHint}</p>
            </Confirm>
          )}
        />
      ),
    },
    { header: words.actions, actions: true, cell: (profile) => <Actions profile={profile} /> },
  ];

  const create = (
    <DialogButton
      variant="primary"
      icon={Plus}
      dialog={(close) => (
        <NameDialog
          title={t.create}
          hint={t.createHint}
          mutation={createMutation}
          variables={(displayName) => ({ displayName })}
          onClose={close}
        />
      )}
    >
      {t.create}
    </DialogButton>
  );
  return (
    <Page title={a.pages.profiles} description={t.description} actions={create}>
      <div className="filters" role="search">
        <OptionalSelect
          label={t.kind}
          names={t.kinds}
          value={keyOf(t.kinds, values.kind)}
          onChange={(kind) => set({ kind })}
        />
        <UserField
          label={t.owner}
          blank={a.any}
          value={values.ownerUserId ?? ""}
          onChange={(ownerUserId) => set({ ownerUserId })}
        />
      </div>
      <ErrorNotice error={update.error} />
      <Await
        query={profiles}
        empty={
          <Empty icon={IdCard} title={t.empty}>
            {t.emptyHint}
          </Empty>
        }
      >
        {(rows) => (
          <Table label={a.pages.profiles} columns={columns} rows={rows} rowKey={({ profileId }) => profileId} />
        )}
      </Await>
    </Page>
  );
}

function Actions({ profile }: { profile: Profile }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const { profileId } = profile;
  const title = titleOf(profile);
  return (
    <>
      <DialogButton
        size="small"
        aria-label={a.of(t.grants, title)}
        dialog={(close) => <GrantsDialog profile={profile} onClose={close} />}
      >
        {t.grants}
      </DialogButton>
      {profile.agentId === "hermes" ? (
        <RowAction
          icon={SlidersHorizontal}
          label={t.configure}
          of={title}
          dialog={(close) => <ProfileDialog profile={profile} onClose={close} />}
        />
      ) : (
        <span className="action-gap" />
      )}
      <RowAction
        icon={Pencil}
        label={a.rename}
        of={title}
        dialog={(close) => (
          <NameDialog
            title={a.rename}
            name={profile.displayName}
            mutation={updateMutation}
            variables={(displayName) => ({ input: { profileId, displayName } })}
            onClose={close}
          />
        )}
      />
      {profile.deletable ? (
        <DeleteAction
          of={title}
          title={t.deleteTitle(title)}

          mutation={deleteMutation}
          variables={{ profileId }}
        >
          <p>{t.deleteHint}</p>
        </DeleteAction>
      ) : (
        <span className="action-gap" />
      )}
    </>
  );
}
