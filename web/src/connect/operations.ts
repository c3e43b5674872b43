import { graphql } from "../gql";

export const requestQuery = graphql(`
  query MachineRequest($code: String!) {
    connectRequest(code: $code) {
      code
      status
      machine
      address
      agents {
        id
        name
        callerName
        connected
      }
      trust
      project
      obstacle
    }
    projectRequired
  }
`);

export const projectsQuery = graphql(`
  query MachineProjects($after: String) {
    projects(first: 100, after: $after) {
      nodes {
        id
        name
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export const confirmMutation = graphql(`
  mutation ConfirmMachine($code: String!, $projectId: ID) {
    connectRequestConfirm(code: $code, projectId: $projectId) {
      status
    }
  }
`);

export const refuseMutation = graphql(`
  mutation RefuseMachine($code: String!) {
    connectRequestRefuse(code: $code) {
      status
    }
  }
`);
