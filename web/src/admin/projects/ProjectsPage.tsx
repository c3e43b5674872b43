import { FolderKanban, Pencil, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { usePaged } from "../../api";
import { graphql } from "../../gql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Await, Badge, type Column, Empty, Page, revealed, SafeText, Table } from "../../ui";
import { messages as shared } from "../messages";
import { DeleteAction, DialogButton, NameDialog, RowAction } from "../parts/dialogs";
import { linkTo } from "../parts/filters";
import { GroupsDialog } from "./GroupsDialog";
import { MembersDialog, type Project } from "./MembersDialog";
import { messages } from "./messages";
import { Requirements } from "./Requirements";

const projectsQuery = graphql(`
  query AdminProjects($after: String) {
    projects(after: $after) {
      nodes {
        id
        name
        members {
          userId
          approver
        }
        groups {
          name
          approver
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const createMutation = graphql(`
  mutation AdminCreateProject($name: String!, $idempotencyKey: String) {
    projectCreate(name: $name, idempotencyKey: $idempotencyKey) {
      id
    }
  }
`);

const renameMutation = graphql(`
  mutation AdminRenameProject($id: ID!, $name: String!) {
    projectRename(id: $id, name: $name) {
      id
    }
  }
`);

const deleteMutation = graphql(`
  mutation AdminDeleteProject($id: ID!) {
    projectDelete(id: $id) {
      id
    }
  }
`);

const approves = ({ approver }: { approver: boolean }): boolean => approver;

function People({ named, groups }: { named: unknown[]; groups: Project["groups"] }): ReactNode {
  return (
    <div className="row">
      {(named.length > 0 || groups.length === 0) && named.length}
      {groups.map(({ name }) => (
        <Badge key={name}>
          <SafeText text={name} />
        </Badge>
      ))}
    </div>
  );
}

export function ProjectsPage(): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const projects = usePaged(projectsQuery, {}, (data) => data.projects);

  const columns: Column<Project>[] = [
    {
      header: words.name,
      cell: ({ id, name }) => (
        <>
          <p className="strong">
            <SafeText text={name} />
          </p>
          <span className="muted">
            <SafeText code text={id} />
          </span>
        </>
      ),
    },
    { header: t.members, cell: ({ members, groups }) => <People named={members} groups={groups} /> },
    {
      header: t.approvers,
      cell: ({ members, groups }) => <People named={members.filter(approves)} groups={groups.filter(approves)} />,
    },
    {
      header: a.pages.tools,
      cell: ({ id, name }) => (
        <Link to={linkTo("tools", { PROJECT: id })} aria-label={a.of(t.editTools, revealed(name))}>
          {t.editTools}
        </Link>
      ),
    },
    {
      header: words.actions,
      actions: true,
      cell: (project) => (
        <>
          <DialogButton
            size="small"
            aria-label={a.of(t.members, revealed(project.name))}
            dialog={(close) => <MembersDialog project={project} onClose={close} />}
          >
            {t.members}
          </DialogButton>
          <DialogButton
            size="small"
            aria-label={a.of(t.groups, revealed(project.name))}
            dialog={(close) => <GroupsDialog project={project} onClose={close} />}
          >
            {t.groups}
          </DialogButton>
          <RowAction
            icon={Pencil}
            label={a.rename}
            of={project.name}
            dialog={(close) => (
              <NameDialog
                title={a.rename}
                name={project.name}
                mutation={renameMutation}
                variables={(name) => ({ id: project.id, name })}
                onClose={close}
              />
            )}
          />
          <DeleteAction
            of={project.name}
            title={t.deleteTitle(revealed(project.name))}

            mutation={deleteMutation}
            variables={{ id: project.id }}
          >
            <p>{t.deleteHint}</p>
          </DeleteAction>
        </>
      ),
    },
  ];

  const actions = (
    <>
      <DialogButton dialog={(close) => <Requirements onClose={close} />}>{t.required}</DialogButton>
      <DialogButton
        variant="primary"
        icon={Plus}
        dialog={(close) => (
          <NameDialog title={t.create} mutation={createMutation} variables={(name) => ({ name })} onClose={close} />
        )}
      >
        {t.create}
      </DialogButton>
    </>
  );
  return (
    <Page title={a.pages.projects} description={t.description} actions={actions}>
      <Await
        query={projects}
        empty={
          <div className="card">
            <Empty icon={FolderKanban} title={t.empty}>
              {t.emptyHint}
            </Empty>
          </div>
        }
      >
        {(rows) => <Table label={a.pages.projects} columns={columns} rows={rows} rowKey={({ id }) => id} />}
      </Await>
    </Page>
  );
}
