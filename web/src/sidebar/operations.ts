import { graphql } from "../gql";
import type { AgentsQuery, ConversationsQuery, RecentRunsQuery, RunEventsSubscription } from "../gql/graphql";

export type { ReceiptFragment as Receipt, TurnFragment as Run } from "../gql/graphql";
export type Agent = AgentsQuery["agents"][number];
export type Conversation = ConversationsQuery["conversations"]["nodes"][number];
export type RunEvent = RunEventsSubscription["runEvents"];
export type RunNotice = NonNullable<RunEvent["notice"]>;
export type RecentRun = RecentRunsQuery["runs"]["nodes"][number];

graphql(`
  fragment Receipt on RunReceipt {
    runId
    status
    agentId
    allowedRoots
    skills
    sandboxed
    filesChanged
    filesChangedComplete
    inputTokens
    outputTokens
    queuedAt
    startedAt
    endedAt
    error
    stopReason
    agentProfileRef {
      kind
      displayName
    }
    memoryPolicy {
      enabled
    }
    contextRefs {
      kind
      ref
      title
    }
  }
`);

graphql(`
  fragment Turn on Run {
    id
    conversationId
    status
    prompt
    output
    contextRefs {
      kind
      ref
      title
    }
    receipt {
      ...Receipt
    }
  }
`);

export const agentsQuery = graphql(`
  query Agents {
    agents {
      id
      name
      available
      unavailableReason
      scriptedModel
    }
    agentProfiles {
      ...Profile
    }
  }
`);

export const conversationsQuery = graphql(`
  query Conversations($after: String) {
    conversations(first: 30, after: $after) {
      nodes {
        id
        title
        agentId
        profileId
        updatedAt
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export const turnsQuery = graphql(`
  query Turns($conversationId: ID!, $after: String) {
    runs(conversationId: $conversationId, first: 20, after: $after) {
      nodes {
        ...Turn
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export const recentRunsQuery = graphql(`
  query RecentRuns {
    runs(first: 30) {
      nodes {
        id
        conversationId
        status
        createdAt
        cursor
      }
    }
  }
`);

/** A small answer that changes when a run starts, a conversation goes, or a preference or a switch is set. */
export const pulseQuery = graphql(`
  query SidebarPulse {
    conversations(first: 30) {
      nodes {
        id
        updatedAt
      }
    }
    skills {
      name
      enabled
      lock
    }
    viewer {
      preferences {
        defaultProfileId
        hideBuiltinSkills
        reasonixMemoryEnabled
        defaultContextKinds
      }
    }
  }
`);

export const decisionsQuery = graphql(`
  query ReceiptDecisions($runId: ID!, $after: String) {
    run(id: $runId) {
      receipt {
        decisions(first: 20, after: $after) {
          nodes {
            id
            resource
            arguments
            also {
              permissionType
            }
            result
            decidedBy
            answeredByUserId
          }
          pageInfo {
            hasNextPage
            endCursor
          }
        }
      }
    }
  }
`);

export const startMutation = graphql(`
  mutation StartRun($input: RunStartInput!, $idempotencyKey: String) {
    runStart(input: $input, idempotencyKey: $idempotencyKey) {
      ...Turn
    }
  }
`);

export const cancelMutation = graphql(`
  mutation CancelRun($id: ID!) {
    runCancel(id: $id) {
      id
    }
  }
`);

export const deleteConversationMutation = graphql(`
  mutation DeleteConversation($id: ID!) {
    conversationDelete(id: $id) {
      id
    }
  }
`);

export const answerMutation = graphql(`
  mutation AnswerQuestion($runId: ID!, $questionId: ID!, $optionId: ID!) {
    runQuestionAnswer(runId: $runId, questionId: $questionId, optionId: $optionId) {
      id
    }
  }
`);

export const runEvents = graphql(`
  subscription RunEvents($runId: ID!, $after: String) {
    runEvents(runId: $runId, after: $after) {
      cursor
      kind
      text
      toolCall {
        id
        title
        status
      }
      request {
        ...Request
      }
      question {
        id
        text
        answeredOptionId
        options {
          id
          label
        }
      }
      notice {
        kind
        title
        reason
        comment
        requestId
        seconds
      }
    }
  }
`);

export const runEndings = graphql(`
  subscription RunEndings($runId: ID!, $after: String) {
    runEvents(runId: $runId, after: $after) {
      cursor
      toolCall {
        id
        title
        status
      }
      receipt {
        status
        stopReason
      }
    }
  }
`);
