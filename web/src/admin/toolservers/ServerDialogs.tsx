import { type ReactNode, useState } from "react";
import { ApiError, useCreation, useMutation, useQuery } from "../../api";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Await, Checkbox, FormDialog, Notice, revealed, TextField } from "../../ui";
import type { Closable } from "../parts/dialogs";
import { useSettled } from "../parts/filters";
import { messages } from "./messages";
import { createMutation, rulesQuery, type ToolServer, updateMutation } from "./operations";
import { ServerRules } from "./ServerRules";

const plain = { mono: true, autoCapitalize: "off", autoComplete: "off" };
// With "off", a browser still fills in a password that it keeps for this site.
const secret = { mono: true, type: "password", autoComplete: "new-password" };

export function RegisterDialog({ onClose }: Closable): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const create = useCreation(createMutation);
  const [name, setName] = useState("");
  const [url, setUrl] = useState("");
  const [token, setToken] = useState("");
  const [description, setDescription] = useState("");
  const settledName = useSettled(name.trim());
  const input = { name: name.trim(), url, bearerToken: token.trim() || undefined, description };
  return (
    <FormDialog
      wide
      title={t.registerTitle}
      submitLabel={t.register}
      action={create}
      onSubmit={() => create.run({ input })}
      onClose={onClose}
    >
      <TextField required {...plain} label={words.name} hint={t.nameHint} value={name} onChange={setName} />
      <TextField required {...plain} type="url" label={t.url} hint={t.urlHint} value={url} onChange={setUrl} />
      <TextField {...secret} label={t.token} hint={t.tokenHint} value={token} onChange={setToken} />
      <TextField label={t.about} hint={t.aboutHint} value={description} onChange={setDescription} />
      {settledName && <RulesOfName name={settledName} />}
      <Notice>{t.registering}</Notice>
    </FormDialog>
  );
}

function RulesOfName({ name }: { name: string }): ReactNode {
  const query = useQuery(rulesQuery, { name });
  // A name is unfit while half typed, as `my-` is. Registering says why.
  if (query.error instanceof ApiError && query.error.code === "invalid_input") return null;
  return <Await query={query}>{(data) => <ServerRules name={revealed(name)} rules={data.toolServerRules} />}</Await>;
}

/** The server returns neither the URL nor the token, so an empty field keeps what is there. */
export function EditDialog({ server, onClose }: Closable & { server: ToolServer }): ReactNode {
  const t = useMessages(messages);
  const update = useMutation(updateMutation);
  const [shown] = useState(server.description);
  const [url, setUrl] = useState("");
  const [token, setToken] = useState("");
  const [removing, setRemoving] = useState(false);
  const [description, setDescription] = useState(shown);
  const input = {
    id: server.id,
    url: url || undefined,
    bearerToken: removing ? "" : token.trim() || undefined,
    description: description === shown ? undefined : description,
  };
  return (
    <FormDialog
      title={t.editTitle(server.name)}
      action={update}
      onSubmit={() => update.run({ input })}
      onClose={onClose}
    >
      <TextField
        {...plain}
        type="url"
        label={t.url}
        hint={t.urlKept}
        placeholder={`${server.origin}/…`}
        value={url}
        onChange={setUrl}
      />
      <TextField
        {...secret}
        label={t.token}
        hint={server.hasBearerToken ? t.tokenKept : t.tokenHint}
        disabled={removing}
        value={token}
        onChange={setToken}
      />
      {server.hasBearerToken && <Checkbox label={t.removeToken} checked={removing} onChange={setRemoving} />}
      <TextField label={t.about} hint={t.aboutHint} value={description} onChange={setDescription} />
    </FormDialog>
  );
}
