import { graphql } from "../gql";

export type { ProfileFragment as Profile, SkillFragment as Skill } from "../gql/graphql";

graphql(`
  fragment Skill on Skill {
    name
    description
    category
    kind
    enabled
    configurable
    lock
  }
`);

graphql(`
  fragment Profile on AgentProfile {
    profileId
    agentId
    kind
    status
    ownerUserId
    displayName
    canRun
    canManageSkills
    canManageConfig
    deletable
  }
`);

export const skillsQuery = graphql(`
  query SkillCatalog($profileId: ID) {
    skills(profileId: $profileId) {
      ...Skill
    }
  }
`);

export const profilesQuery = graphql(`
  query ProfilesOfAgent($agentId: ID!) {
    agentProfiles(agentId: $agentId) {
      ...Profile
    }
  }
`);

export const builtinSetMutation = graphql(`
  mutation SwitchBuiltinSkill($input: BuiltinSkillSetInput!) {
    builtinSkillSet(input: $input) {
      name
    }
  }
`);

export const profileSkillSetMutation = graphql(`
  mutation SwitchProfileSkill($input: ProfileSkillSetInput!) {
    profileSkillSet(input: $input) {
      name
    }
  }
`);
