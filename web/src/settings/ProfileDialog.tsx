import { Pencil, Plus, Trash2 } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useMutation, useQuery } from "../api";
import { graphql } from "../gql";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import { ChangedMeanwhile, useTextDraft } from "../shell/draft";
import { HoldOpen, useLeave, useUnsaved } from "../shell/unsaved";
import type { Profile, Skill } from "../skills/operations";
import { SharedWarning } from "../skills/ProfileMarks";
import { SkillList } from "../skills/SkillList";
import { Await, Button, Dialog, FormDialog, IconButton, optionsOf, revealed, Tabs, TextArea, TextField } from "../ui";
import { messages } from "./messages";
import { ProfileConfig } from "./ProfileConfig";

const contentQuery = graphql(`
  query MySkillContent($profileId: ID!, $skillName: String!) {
    profileSkillContent(profileId: $profileId, skillName: $skillName)
  }
`);

const saveMutation = graphql(`
  mutation SaveMySkill($input: ProfileSkillSaveInput!) {
    profileSkillSave(input: $input) {
      name
    }
  }
`);

const removeMutation = graphql(`
  mutation RemoveMySkill($profileId: ID!, $skillName: String!) {
    profileSkillRemove(profileId: $profileId, skillName: $skillName) {
      name
    }
  }
`);

/** A Hermes profile's skills and configuration, as far as the viewer's rights go. */
export function ProfileDialog({ profile, onClose }: { profile: Profile; onClose: () => void }): ReactNode {
  const t = useMessages(messages);
  const [tab, setTab] = useState<keyof typeof t.profileTabs>("skills");
  const tabs = optionsOf(t.profileTabs).filter(({ value }) => value === "skills" || profile.canManageConfig);
  const leave = useLeave();
  const close = (): void => leave(onClose);
  return (
    <Dialog wide title={revealed(profile.displayName)} onClose={close}>
      <HoldOpen onEscape={close} />
      <SharedWarning profile={profile} />
      <Tabs label={t.manage} tabs={tabs} value={tab} onChange={(next) => next !== tab && leave(() => setTab(next))}>
        {tab === "skills" ? <Skills profile={profile} /> : <ProfileConfig profileId={profile.profileId} />}
      </Tabs>
    </Dialog>
  );
}

function Skills({ profile: { profileId, canManageSkills } }: { profile: Profile }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const remove = useMutation(removeMutation);
  const [dialog, setDialog] = useState<{ kind: "add" } | { kind: "edit" | "remove"; skillName: string }>();
  if (!canManageSkills) return <SkillList profileId={profileId} />;

  function close(): void {
    setDialog(undefined);
    remove.reset();
  }

  const actions = ({ name: skillName }: Skill): ReactNode => (
    <span className="nowrap">
      <IconButton
        size="small"
        icon={Pencil}
        label={t.editSkill(revealed(skillName))}
        onClick={() => setDialog({ kind: "edit", skillName })}
      />
      <IconButton
        size="small"
        icon={Trash2}
        label={t.removeSkill(revealed(skillName))}
        onClick={() => setDialog({ kind: "remove", skillName })}
      />
    </span>
  );
  return (
    <>
      <SkillList profileId={profileId} actions={actions} />
      <div className="row">
        <Button size="small" icon={Plus} onClick={() => setDialog({ kind: "add" })}>
          {t.addSkill}
        </Button>
      </div>
      {dialog?.kind === "add" && <AddSkill profileId={profileId} onClose={close} />}
      {dialog?.kind === "edit" && <EditSkill profileId={profileId} skillName={dialog.skillName} onClose={close} />}
      {dialog?.kind === "remove" && (
        <FormDialog
          danger
          title={t.removeSkill(revealed(dialog.skillName))}
          submitLabel={words.remove}
          action={remove}
          onSubmit={() => remove.run({ profileId, skillName: dialog.skillName })}
          onClose={close}
        >
          <p>{t.removeSkillHint}</p>
        </FormDialog>
      )}
    </>
  );
}

interface SkillDialogProps {
  profileId: string;
  onClose: () => void;
}

/** A form that closes at once when it is saved, and otherwise asks about its unsaved edits. */
function SkillForm({ onSubmit, onClose, children, ...form }: ComponentProps<typeof FormDialog>): ReactNode {
  const leave = useLeave();
  const close = (): void => leave(onClose);
  return (
    <FormDialog wide onSubmit={async () => void ((await onSubmit()) && onClose())} onClose={close} {...form}>
      <HoldOpen onEscape={close} />
      {children}
    </FormDialog>
  );
}

const blankSkill = "---\nname: \ndescription: \n---\n\n";

function AddSkill({ profileId, onClose }: SkillDialogProps): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const save = useMutation(saveMutation);
  const [skillName, setName] = useState("");
  const [content, setContent] = useState(blankSkill);
  useUnsaved(skillName !== "" || content !== blankSkill);

  function name(next: string): void {
    setName(next);
    setContent(content.replace(/^name:.*$/m, () => `name: ${next}`));
  }

  return (
    <SkillForm
      title={t.addSkill}
      action={save}
      onSubmit={() => save.run({ input: { profileId, skillName, content, onlyIfNew: true } })}
      onClose={onClose}
    >
      <TextField required mono label={words.name} hint={t.skillNameHint} value={skillName} onChange={name} />
      <TextArea required mono label="SKILL.md" rows={14} value={content} onChange={setContent} />
    </SkillForm>
  );
}

function EditSkill({ profileId, skillName, onClose }: SkillDialogProps & { skillName: string }): ReactNode {
  const t = useMessages(messages);
  const save = useMutation(saveMutation);
  const saved = useQuery(contentQuery, { profileId, skillName });
  const draft = useTextDraft(saved.data?.profileSkillContent ?? "");
  const input = { profileId, skillName, content: draft.text, expectedContent: draft.base };
  return (
    <SkillForm
      title={t.editSkill(revealed(skillName))}
      action={save}
      onSubmit={async () => draft.base === undefined || save.run({ input })}
      onClose={onClose}
    >
      <Await query={saved}>
        {() => <TextArea required mono label="SKILL.md" rows={16} value={draft.text} onChange={draft.edit} />}
      </Await>
      <ChangedMeanwhile draft={draft} save={save} />
    </SkillForm>
  );
}
