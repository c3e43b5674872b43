import { graphql } from "../gql";

export type { RequestFragment as Request } from "../gql/graphql";

graphql(`
  fragment Request on PermissionRequest {
    id
    status
    permissionType
    resource
    arguments
    access
    cwd
    tool
    also {
      permissionType
      resource
      arguments
      access
      tool
      cwd
    }
    projectId
    conversationId
    runId
    description
    diff
    reason
    warning
    createdAt
    expiresAt
    endedAt
    answeredByUserId
    answeredByName
    open
    answerableUntil
    lateResult
    repeatUntil
    approvedByUserIds
    approvals {
      group
      count
      approvedBy {
        id
        name
      }
    }
    viewerCanApprove
    viewerCanDeny
    canRemember
    comment
    decision {
      decidedBy
      reason
    }
    caller {
      id
      name
      hosted
      ownerUserId
      ownerName
    }
    parts {
      permissionType
      text
      access
      effect
      result
      suggestedPrefixes {
        permissionType
        prefix
      }
    }
    suggestedPrefixes {
      permissionType
      prefix
    }
  }
`);

export const requestUpdated = graphql(`
  subscription RequestUpdated {
    permissionRequestUpdated {
      ...Request
    }
  }
`);

export const pendingIdsQuery = graphql(`
  query PendingRequestIds($after: String) {
    permissionRequests(open: true, first: 100, after: $after) {
      nodes {
        id
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export const requestQuery = graphql(`
  query OneRequest($id: ID!) {
    permissionRequest(id: $id) {
      ...Request
    }
  }
`);

export const recentRequestsQuery = graphql(`
  query RecentRequests($after: String) {
    permissionRequests(first: 20, after: $after) {
      nodes {
        ...Request
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export const approveMutation = graphql(`
  mutation ApproveRequest($input: RequestAnswerInput!) {
    answered: permissionRequestApprove(input: $input) {
      ...Request
    }
  }
`);

export const denyMutation = graphql(`
  mutation DenyRequest($input: RequestAnswerInput!) {
    answered: permissionRequestDeny(input: $input) {
      ...Request
    }
  }
`);

export const rememberMutation = graphql(`
  mutation RememberRequest($input: RequestRememberInput!) {
    permissionRequestRemember(input: $input) {
      id
    }
  }
`);
