import { graphql } from "../../gql";
import type { AclRuleInput, AdminRuleFragment } from "../../gql/graphql";

export type Rule = AdminRuleFragment;

/** After a conflict, so that the second half of a double click applies no difference that nobody has read. */
export const readingPauseMs = 800;

graphql(`
  fragment AdminRule on AclRule {
    id
    permissionType
    resourcePrefix
    result
    enforced
    includeCurators
    access
    userId
    callerId
    group
    approval {
      group
      count
      remember
    }
    description
    expiresAt
  }
`);

export const rulesQuery = graphql(`
  query AdminRules($after: String) {
    aclRules(first: 100, after: $after) {
      nodes {
        ...AdminRule
        hits
        lastHitAt
        warning
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export const createMutation = graphql(`
  mutation AdminCreateRule($input: AclRuleInput!, $idempotencyKey: String) {
    aclRulesCreate(input: [$input], idempotencyKey: $idempotencyKey) {
      rules {
        id
      }
      warnings
    }
  }
`);

export const updateMutation = graphql(`
  mutation AdminUpdateRule($id: ID!, $input: AclRulePatchInput!) {
    aclRulePatch(id: $id, input: $input) {
      warnings
    }
  }
`);

export const moveMutation = graphql(`
  mutation AdminMoveRule($id: ID!, $beforeId: ID) {
    aclRuleMove(id: $id, beforeId: $beforeId) {
      warnings
    }
  }
`);

export const deleteMutation = graphql(`
  mutation AdminDeleteRule($id: ID!) {
    aclRuleDelete(id: $id) {
      id
    }
  }
`);

export function inputOf(rule: Rule): AclRuleInput {
  const {
    permissionType,
    resourcePrefix,
    result,
    enforced,
    includeCurators,
    access,
    userId,
    callerId,
    group,
    approval,
    description,
    expiresAt,
  } = rule;
  return {
    permissionType,
    resourcePrefix,
    result,
    enforced,
    includeCurators,
    access,
    userId,
    callerId,
    group,
    approval,
    description,
    expiresAt,
  };
}

export function hasExpired({ expiresAt }: Rule, now: number): boolean {
  return !!expiresAt && Date.parse(expiresAt) <= now;
}
