import { type Loaded, useMutation, useQuery } from "../api";
import { graphql } from "../gql";
import type { PreferencesQuery, PreferencesUpdateInput } from "../gql/graphql";

export type Preferences = PreferencesQuery["viewer"]["preferences"];

export const preferencesQuery = graphql(`
  query Preferences {
    viewer {
      preferences {
        defaultProfileId
        hideBuiltinSkills
        reasonixMemoryEnabled
        defaultContextKinds
        chatInstructions
      }
    }
  }
`);

const updateMutation = graphql(`
  mutation UpdatePreferences($input: PreferencesUpdateInput!) {
    preferencesUpdate(input: $input) {
      hideBuiltinSkills
    }
  }
`);

export const foldersQuery = graphql(`
  query MyFolders {
    directoryGrants {
      id
      path
      access
      expiresAt
      workspace
    }
  }
`);

export function usePreferences(): Loaded<Preferences> {
  const query = useQuery(preferencesQuery, {});
  return { ...query, data: query.data?.viewer.preferences };
}

interface PreferencesUpdate {
  save: (input: PreferencesUpdateInput) => Promise<unknown>;
  saved: boolean;
  busy: boolean;
  error: Error | undefined;
  reset: () => void;
}

export function usePreferencesUpdate(): PreferencesUpdate {
  const { run, data, busy, error, reset } = useMutation(updateMutation);
  return { save: (input) => run({ input }), saved: data !== undefined, busy, error, reset };
}
