import { graphql } from "../../gql";
import type { AdminToolServersQuery } from "../../gql/graphql";

export type ToolServer = AdminToolServersQuery["toolServers"][number];
export type Tool = ToolServer["tools"][number];

export const serversQuery = graphql(`
  query AdminToolServers {
    toolServers {
      id
      name
      description
      origin
      hasBearerToken
      readAt
      lastError
      tools {
        name
        function
        description
        status
        readOnlyHint
        definition
        digest
        diff
        problem
      }
      rules {
        ...AdminRule
      }
    }
  }
`);

export const rulesQuery = graphql(`
  query AdminToolServerRules($name: String!) {
    toolServerRules(name: $name) {
      ...AdminRule
    }
  }
`);

export const createMutation = graphql(`
  mutation AdminCreateToolServer($input: ToolServerCreateInput!, $idempotencyKey: String) {
    toolServerCreate(input: $input, idempotencyKey: $idempotencyKey) {
      id
    }
  }
`);

export const updateMutation = graphql(`
  mutation AdminUpdateToolServer($input: ToolServerUpdateInput!) {
    toolServerUpdate(input: $input) {
      id
    }
  }
`);

export const deleteMutation = graphql(`
  mutation AdminDeleteToolServer($id: ID!) {
    toolServerDelete(id: $id) {
      id
    }
  }
`);

export const testMutation = graphql(`
  mutation AdminTestToolServer($id: ID!) {
    toolServerTest(id: $id) {
      lastError
    }
  }
`);

export const acceptMutation = graphql(`
  mutation AdminAcceptTool($id: ID!, $toolName: String!, $digest: String!) {
    toolServerAccept(id: $id, toolName: $toolName, digest: $digest) {
      id
    }
  }
`);
