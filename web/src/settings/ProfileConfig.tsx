import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMutation, useQuery } from "../api";
import { graphql } from "../gql";
import type { MyProfileConfigQuery } from "../gql/graphql";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import { ChangedMeanwhile, useTextDraft } from "../shell/draft";
import { useUnsaved } from "../shell/unsaved";
import { Await, Button, ErrorNotice, IconButton, SafeText, TextArea, TextField } from "../ui";
import { messages } from "./messages";

const configQuery = graphql(`
  query MyProfileConfig($profileId: ID!) {
    agentProfile(profileId: $profileId) {
      config {
        soul
        apiKeyNames
        serverModel
        replacedSettings
        settings {
          key
          value
        }
      }
    }
  }
`);

const updateMutation = graphql(`
  mutation UpdateMyProfileConfig($input: ProfileConfigUpdateInput!) {
    profileConfigUpdate(input: $input) {
      soul
    }
  }
`);

type Config = NonNullable<MyProfileConfigQuery["agentProfile"]["config"]>;

/** Only what was edited is sent, so that the rest of the profile's files keep every byte. */
interface Edits {
  settings: Record<string, string>;
  removedKeys: string[];
  keyName: string;
  keyValue: string;
}

const noEdits: Edits = { settings: {}, removedKeys: [], keyName: "", keyValue: "" };

export function ProfileConfig({ profileId }: { profileId: string }): ReactNode {
  const query = useQuery(configQuery, { profileId });
  return (
    <Await query={query}>
      {({ agentProfile: { config } }) => config && <Form profileId={profileId} config={config} />}
    </Await>
  );
}

function Form({ profileId, config }: { profileId: string; config: Config }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const update = useMutation(updateMutation);
  const [edits, setEdits] = useState(noEdits);
  const soul = useTextDraft(config.soul);
  const effective = config.settings.filter(({ key }) => !config.replacedSettings.includes(key));
  const settings = effective.flatMap(({ key, value }) => {
    const typed = edits.settings[key];
    return typed === undefined || typed === (value ?? "") ? [] : [{ key, value: typed.trim() || null }];
  });
  useUnsaved(settings.length > 0 || edits.removedKeys.length > 0 || edits.keyName !== "" || edits.keyValue !== "");

  function edit(change: Partial<Edits>): void {
    setEdits({ ...edits, ...change });
    update.reset();
  }

  function editSoul(text: string): void {
    soul.edit(text);
    update.reset();
  }

  async function save(): Promise<void> {
    const added = edits.keyValue ? [{ key: edits.keyName.trim(), value: edits.keyValue.trim() }] : [];
    const removed = edits.removedKeys.filter((key) => key !== added[0]?.key).map((key) => ({ key, value: null }));
    const newSoul = soul.base !== undefined && { soul: soul.text, expectedSoul: soul.base };
    if (!(await update.run({ input: { profileId, ...newSoul, settings, apiKeys: [...removed, ...added] } }))) return;
    setEdits(noEdits);
    soul.edit(undefined);
  }

  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        void save();
      }}
    >
      <TextArea label={t.soul} rows={6} value={soul.text} onChange={editSoul} />
      <ChangedMeanwhile draft={soul} save={update} />
      {config.serverModel && <p className="hint">{t.serverModel(config.serverModel)}</p>}
      <div className="columns">
        {effective.map(({ key, value }) => (
          <TextField
            key={key}
            mono
            label={key}
            value={edits.settings[key] ?? value ?? ""}
            onChange={(next) => edit({ settings: { ...edits.settings, [key]: next } })}
          />
        ))}
      </div>
      <p className="hint">{t.unsetHint}</p>
      <div className="stack tight">
        <h3>{t.apiKeys}</h3>
        <p className="hint">{t.apiKeysHint}</p>
        {config.apiKeyNames
          .filter((name) => !edits.removedKeys.includes(name))
          .map((name) => (
            <div key={name} className="row">
              <SafeText code text={name} />
              <IconButton
                size="small"
                icon={X}
                label={t.removeKey(name)}
                onClick={() => edit({ removedKeys: [...edits.removedKeys, name] })}
              />
            </div>
          ))}
        <div className="columns">
          <TextField
            mono
            label={t.keyName}
            placeholder="OPENAI_API_KEY"
            autoComplete="off"
            required={edits.keyValue !== ""}
            value={edits.keyName}
            onChange={(keyName) => edit({ keyName })}
          />
          <TextField
            mono
            label={t.keyValue}
            type="password"
            autoComplete="new-password"
            required={edits.keyName !== ""}
            value={edits.keyValue}
            onChange={(keyValue) => edit({ keyValue })}
          />
        </div>
      </div>
      <ErrorNotice error={update.error} />
      <div className="row end">
        <span className="hint" role="status">
          {update.data && words.saved}
        </span>
        <Button type="submit" variant="primary" busy={update.busy}>
          {words.save}
        </Button>
      </div>
    </form>
  );
}
