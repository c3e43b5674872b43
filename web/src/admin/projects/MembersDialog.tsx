import { UserMinus } from "lucide-react";
import type { ReactNode } from "react";
import { useMutation } from "../../api";
import { graphql } from "../../gql";
import type { AdminProjectsQuery } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Dialog, ErrorNotice, revealed, Switch, Table } from "../../ui";
import { messages as shared } from "../messages";
import { AddUserForm } from "../parts/AddUserForm";
import { type Closable, Confirm, RowAction } from "../parts/dialogs";
import { NameAndId } from "../parts/names";
import { messages } from "./messages";

export type Project = AdminProjectsQuery["projects"]["nodes"][number];

const addMutation = graphql(`
  mutation AdminAddMember($projectId: ID!, $userId: ID!) {
    projectMemberSet(projectId: $projectId, userId: $userId, onlyIfNew: true) {
      id
    }
  }
`);

const setMutation = graphql(`
  mutation AdminSetMember($projectId: ID!, $userId: ID!, $approver: Boolean!) {
    projectMemberUpdate(projectId: $projectId, userId: $userId, approver: $approver) {
      id
    }
  }
`);

const removeMutation = graphql(`
  mutation AdminRemoveMember($projectId: ID!, $userId: ID!) {
    projectMemberRemove(projectId: $projectId, userId: $userId) {
      id
    }
  }
`);

export function MembersDialog({
  project: { id: projectId, name, members },
  onClose,
}: Closable & { project: Project }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const add = useMutation(addMutation);
  const set = useMutation(setMutation);
  return (
    <Dialog wide title={a.of(t.members, revealed(name))} onClose={onClose}>
      <p className="muted">{t.membersHint}</p>
      <AddUserForm listed={members} onAdd={(userId) => add.run({ projectId, userId })} action={add} />
      <ErrorNotice error={set.error} />
      {members.length === 0 ? (
        <p className="hint">{t.noMembers}</p>
      ) : (
        <Table
          label={t.members}
          rows={members}
          rowKey={({ userId }) => userId}
          columns={[
            { header: a.user, cell: ({ userId }) => <NameAndId id={userId} /> },
            {
              header: t.approver,
              cell: ({ userId, approver }) => (
                <Switch
                  label={a.of(t.approver, revealed(userId))}
                  checked={approver}
                  onChange={(next) => set.run({ projectId, userId, approver: next })}
                />
              ),
            },
            {
              header: words.actions,
              actions: true,
              cell: ({ userId }) => (
                <RowAction
                  icon={UserMinus}
                  label={words.remove}
                  of={userId}
                  dialog={(close) => (
                    <Confirm
                      title={t.removeTitle(revealed(userId))}
                      submitLabel={words.remove}
                      mutation={removeMutation}
                      variables={{ projectId, userId }}
                      onClose={close}
                    >
                      <p>{t.removeHint}</p>
                    </Confirm>
                  )}
                />
              ),
            },
          ]}
        />
      )}
    </Dialog>
  );
}
