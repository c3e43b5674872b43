import { Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCreation, useMutation, useQuery } from "../api";
import { graphql } from "../gql";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import { type Profile, profilesQuery } from "../skills/operations";
import { isConfigurable, ProfileBadges } from "../skills/ProfileMarks";
import {
  Await,
  Badge,
  Button,
  ErrorNotice,
  FormDialog,
  IconButton,
  revealed,
  SafeText,
  Section,
  SelectField,
  TextField,
} from "../ui";
import { messages } from "./messages";
import { type Preferences, usePreferencesUpdate } from "./preferences";
import { ProfileDialog } from "./ProfileDialog";

const createMutation = graphql(`
  mutation CreateMyProfile($displayName: String!, $idempotencyKey: String) {
    profileCreate(input: { displayName: $displayName }, idempotencyKey: $idempotencyKey) {
      profileId
    }
  }
`);

const renameMutation = graphql(`
  mutation RenameMyProfile($profileId: ID!, $displayName: String!) {
    profileUpdate(input: { profileId: $profileId, displayName: $displayName }) {
      profileId
    }
  }
`);

const deleteMutation = graphql(`
  mutation DeleteMyProfile($profileId: ID!) {
    profileDelete(profileId: $profileId) {
      profileId
    }
  }
`);

export function HermesSettings({ preferences: { defaultProfileId } }: { preferences: Preferences }): ReactNode {
  const t = useMessages(messages);
  const query = useQuery(profilesQuery, { agentId: "hermes" });
  const update = usePreferencesUpdate();
  const [creating, setCreating] = useState(false);

  function list(profiles: Profile[], kind: Profile["kind"]): ReactNode {
    const listed = profiles.filter((profile) => profile.kind === kind);
    if (listed.length === 0) return <p className="hint">{t.noProfiles}</p>;
    return (
      <ul className="plain-list divided">
        {listed.map((profile) => (
          <ProfileRow key={profile.profileId} profile={profile} isDefault={profile.profileId === defaultProfileId} />
        ))}
      </ul>
    );
  }

  const create = (
    <Button size="small" icon={Plus} onClick={() => setCreating(true)}>
      {t.newProfile}
    </Button>
  );
  return (
    <Await query={query}>
      {({ agentProfiles }) => (
        <>
          <Section title={t.defaultProfile} description={t.defaultProfileHint}>
            <SelectField
              hideLabel
              label={t.defaultProfile}
              value={defaultProfileId ?? ""}
              options={[
                { value: "", label: t.automatic },
                ...agentProfiles.map((profile) => ({
                  value: profile.profileId,
                  label: revealed(profile.displayName),
                  disabled: !profile.canRun,
                })),
              ]}
              onChange={(id) => void update.save({ defaultProfileId: id || null })}
            />
            <ErrorNotice error={update.error} />
          </Section>
          <Section title={t.personal} description={t.personalHint} actions={create}>
            {list(agentProfiles, "PERSONAL")}
          </Section>
          <Section title={t.shared} description={t.sharedHint}>
            {list(agentProfiles, "SHARED")}
          </Section>
          {creating && <NameDialog onClose={() => setCreating(false)} />}
        </>
      )}
    </Await>
  );
}

function ProfileRow({ profile, isDefault }: { profile: Profile; isDefault: boolean }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const remove = useMutation(deleteMutation);
  const [dialog, setDialog] = useState<"manage" | "rename" | "delete">();
  const close = (): void => setDialog(undefined);
  return (
    <li className="row">
      <div className="row grow">
        <span className="strong">
          <SafeText text={profile.displayName} />
        </span>
        <ProfileBadges profile={profile} />
        {isDefault && <Badge tone="success">{t.isDefault}</Badge>}
      </div>
      {profile.canManageConfig && profile.deletable && (
        <IconButton size="small" icon={Trash2} label={words.delete} onClick={() => setDialog("delete")} />
      )}
      {profile.canManageConfig && (
        <IconButton size="small" icon={Pencil} label={t.rename} onClick={() => setDialog("rename")} />
      )}
      <Button size="small" onClick={() => setDialog("manage")}>
        {isConfigurable(profile) ? t.manage : t.view}
      </Button>
      {dialog === "manage" && <ProfileDialog profile={profile} onClose={close} />}
      {dialog === "rename" && <NameDialog profile={profile} onClose={close} />}
      {dialog === "delete" && (
        <FormDialog
          danger
          title={t.deleteProfile(revealed(profile.displayName))}
          submitLabel={words.delete}
          action={remove}
          onSubmit={() => remove.run({ profileId: profile.profileId })}
          onClose={close}
        >
          <p>{t.deleteProfileHint}</p>
        </FormDialog>
      )}
    </li>
  );
}

/** Renames a profile, or without one creates it. */
function NameDialog({ profile, onClose }: { profile?: Profile; onClose: () => void }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const create = useCreation(createMutation);
  const rename = useMutation(renameMutation);
  const [shown] = useState(profile?.displayName);
  const [displayName, setName] = useState(profile?.displayName ?? "");
  return (
    <FormDialog
      title={profile ? t.rename : t.newProfile}
      submitLabel={profile ? words.save : words.create}
      action={profile ? rename : create}
      onSubmit={async () =>
        profile
          ? displayName === shown || rename.run({ profileId: profile.profileId, displayName })
          : create.run({ displayName })
      }
      onClose={onClose}
    >
      <TextField
        required
        label={words.name}
        hint={!profile && t.newProfileHint}
        value={displayName}
        onChange={setName}
      />
    </FormDialog>
  );
}
