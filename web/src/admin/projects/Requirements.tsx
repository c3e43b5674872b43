import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useMutation, useQuery } from "../../api";
import { graphql } from "../../gql";
import type { AdminProjectRequirementsQuery } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Await, type Column, Dialog, revealed, SafeText, Table } from "../../ui";
import { messages as shared } from "../messages";
import { AddUserForm } from "../parts/AddUserForm";
import { type Closable, Confirm, RowAction } from "../parts/dialogs";
import { NameAndId } from "../parts/names";
import { AddGroupForm } from "./AddGroupForm";
import { messages } from "./messages";

const requirementsQuery = graphql(`
  query AdminProjectRequirements {
    projectRequirements {
      kind
      name
    }
  }
`);

const setMutation = graphql(`
  mutation AdminSetProjectRequirement($kind: ProjectRequirementKind!, $name: String!, $required: Boolean!) {
    projectRequirementSet(kind: $kind, name: $name, required: $required) {
      name
    }
  }
`);

type Requirement = AdminProjectRequirementsQuery["projectRequirements"][number];

/** The users and groups whose callers must be bound to a project. */
export function Requirements({ onClose }: Closable): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const requirements = useQuery(requirementsQuery, {});
  const addUser = useMutation(setMutation);
  const addGroup = useMutation(setMutation);

  const columns: Column<Requirement>[] = [
    {
      header: words.name,
      cell: ({ kind, name }) => (kind === "USER" ? <NameAndId id={name} /> : <SafeText text={name} />),
    },
    { header: t.kind, cell: ({ kind }) => (kind === "USER" ? a.user : t.group) },
    {
      header: words.actions,
      actions: true,
      cell: ({ kind, name }) => (
        <RowAction
          icon={X}
          label={words.remove}
          of={name}
          dialog={(close) => (
            <Confirm
              title={t.freeTitle(revealed(name))}
              submitLabel={words.remove}
              mutation={setMutation}
              variables={{ kind, name, required: false }}
              onClose={close}
            >
              <p>{t.freeHint}</p>
            </Confirm>
          )}
        />
      ),
    },
  ];

  return (
    <Dialog wide title={t.required} onClose={onClose}>
      <p className="muted">{t.requiredHint}</p>
      <AddUserForm listed={[]} action={addUser} onAdd={(name) => addUser.run({ kind: "USER", name, required: true })} />
      <AddGroupForm action={addGroup} onAdd={(name) => addGroup.run({ kind: "GROUP", name, required: true })} />
      <Await query={requirements}>
        {({ projectRequirements: rows }) =>
          rows.length === 0 ? (
            <p className="hint">{t.noneRequired}</p>
          ) : (
            <Table label={t.required} rows={rows} rowKey={({ kind, name }) => kind + name} columns={columns} />
          )
        }
      </Await>
    </Dialog>
  );
}
