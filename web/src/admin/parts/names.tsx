import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { type Api, useApi } from "../../api";
import { graphql } from "../../gql";
import { revealed, SafeText } from "../../ui";

const userQuery = graphql(`
  query AdminUserName($id: String!) {
    users(search: $id, first: 100) {
      nodes {
        id
        name
      }
    }
  }
`);

const callerQuery = graphql(`
  query AdminCallerName($id: ID!) {
    caller(id: $id) {
      name
    }
  }
`);

const projectQuery = graphql(`
  query AdminProjectName($id: ID!) {
    project(id: $id) {
      name
    }
  }
`);

/** A subject of tool permissions can be any of the other three. */
export type Kind = "user" | "caller" | "project" | "subject";

const lookUps: Record<Kind, (api: Api, id: string) => Promise<string | null | undefined>> = {
  user: async (api, id) => (await api.query(userQuery, { id })).users.nodes.find((user) => user.id === id)?.name,
  caller: async (api, id) => (await api.query(callerQuery, { id })).caller.name,
  project: async (api, id) => (await api.query(projectQuery, { id })).project.name,
  subject: (api, id) =>
    lookUps
      .project(api, id)
      .catch(() => lookUps.caller(api, id))
      .catch(() => lookUps.user(api, id)),
};

/** The name behind an id. The id stands in while it loads, and when there is none, as for something since deleted. */
function useName(kind: Kind, id: string): string {
  const api = useApi();
  const queryFn = async (): Promise<string> => (await lookUps[kind](api, id).catch(() => undefined)) || id;
  // Static, or each mutation would cost a request for every name on screen.
  return useQuery({ queryKey: ["name", kind, id], queryFn, staleTime: "static" }, api.views).data ?? id;
}

export function Name({ kind, id }: { kind: Kind; id: string }): ReactNode {
  return (
    <span title={revealed(id)}>
      <SafeText text={useName(kind, id)} />
    </span>
  );
}

/** For places where it matters exactly who is meant: two users can have one name. */
export function NameAndId({ id }: { id: string }): ReactNode {
  const name = useName("user", id);
  return (
    <>
      {name !== id && (
        <>
          <SafeText text={name} />{" "}
        </>
      )}
      <span className="muted">
        <SafeText code text={id} />
      </span>
    </>
  );
}
