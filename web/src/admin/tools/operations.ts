import { graphql } from "../../gql";
import type { AdminToolsFragment, ToolSubjectInput } from "../../gql/graphql";

graphql(`
  fragment AdminTools on ToolPermissions {
    allowUnlisted
    actions {
      name
      allowed
    }
  }
`);

export const matrixQuery = graphql(`
  query AdminToolMatrix(
    $caller: ID!
    $user: ID!
    $project: ID!
    $projectId: ID
    $hasCaller: Boolean!
    $hasUser: Boolean!
    $hasProject: Boolean!
  ) {
    toolCatalog {
      name
      description
    }
    toolTemplates {
      name
      description
    }
    CALLER: toolPermissions(subject: { kind: CALLER, id: $caller }) @include(if: $hasCaller) {
      ...AdminTools
    }
    USER: toolPermissions(subject: { kind: USER, id: $user }) @include(if: $hasUser) {
      ...AdminTools
    }
    PROJECT: toolPermissions(subject: { kind: PROJECT, id: $project }) @include(if: $hasProject) {
      ...AdminTools
    }
    effectiveToolPermissions(callerId: $caller, projectId: $projectId) @include(if: $hasCaller) {
      name
      allowed
      deniedBy
    }
  }
`);

export const setMutation = graphql(`
  mutation AdminSetTools($input: ToolPermissionsSetInput!) {
    toolPermissionsSet(input: $input) {
      ...AdminTools
    }
  }
`);

export const templateMutation = graphql(`
  mutation AdminApplyTemplate($subject: ToolSubjectInput!, $template: String!) {
    toolTemplateApply(subject: $subject, template: $template) {
      allowUnlisted
    }
  }
`);

/** One column of the matrix. */
export interface Layer extends AdminToolsFragment {
  subject: ToolSubjectInput;
}

/** Undefined when the layer does not list the action. */
export function listedIn(layer: AdminToolsFragment, name: string): boolean | undefined {
  return layer.actions.find((action) => action.name === name)?.allowed;
}
