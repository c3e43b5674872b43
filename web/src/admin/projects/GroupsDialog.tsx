import { UserMinus } from "lucide-react";
import type { ReactNode } from "react";
import { useMutation } from "../../api";
import { graphql } from "../../gql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { type Column, Dialog, ErrorNotice, revealed, SafeText, Switch, Table } from "../../ui";
import { messages as shared } from "../messages";
import { type Closable, Confirm, RowAction } from "../parts/dialogs";
import { AddGroupForm } from "./AddGroupForm";
import type { Project } from "./MembersDialog";
import { messages } from "./messages";

const addMutation = graphql(`
  mutation AdminAddProjectGroup($projectId: ID!, $group: String!) {
    projectGroupSet(projectId: $projectId, group: $group, onlyIfNew: true) {
      id
    }
  }
`);

const setMutation = graphql(`
  mutation AdminSetProjectGroup($projectId: ID!, $group: String!, $approver: Boolean!) {
    projectGroupUpdate(projectId: $projectId, group: $group, approver: $approver) {
      id
    }
  }
`);

const removeMutation = graphql(`
  mutation AdminRemoveProjectGroup($projectId: ID!, $group: String!) {
    projectGroupRemove(projectId: $projectId, group: $group) {
      id
    }
  }
`);

export function GroupsDialog({ project, onClose }: Closable & { project: Project }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const add = useMutation(addMutation);
  const set = useMutation(setMutation);
  const { id: projectId, groups } = project;

  const columns: Column<Project["groups"][number]>[] = [
    { header: t.group, cell: ({ name }) => <SafeText text={name} /> },
    {
      header: t.approvers,
      cell: ({ name, approver }) => (
        <Switch
          label={a.of(t.approvers, revealed(name))}
          checked={approver}
          onChange={(next) => set.run({ projectId, group: name, approver: next })}
        />
      ),
    },
    {
      header: words.actions,
      actions: true,
      cell: ({ name }) => (
        <RowAction
          icon={UserMinus}
          label={words.remove}
          of={name}
          dialog={(close) => (
            <Confirm
              title={t.removeTitle(revealed(name))}
              submitLabel={words.remove}
              mutation={removeMutation}
              variables={{ projectId, group: name }}
              onClose={close}
            >
              <p>{t.removeGroupHint}</p>
            </Confirm>
          )}
        />
      ),
    },
  ];

  return (
    <Dialog wide title={a.of(t.groups, revealed(project.name))} onClose={onClose}>
      <p className="muted">{t.groupsHint}</p>
      <AddGroupForm action={add} onAdd={(group) => add.run({ projectId, group })} />
      <ErrorNotice error={set.error} />
      {groups.length === 0 ? (
        <p className="hint">{t.noGroups}</p>
      ) : (
        <Table label={t.groups} rows={groups} rowKey={({ name }) => name} columns={columns} />
      )}
    </Dialog>
  );
}
