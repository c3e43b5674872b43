import { type ReactNode, useState } from "react";
import { useCreation, useMutation } from "../../api";
import { graphql } from "../../gql";
import type { AdminCallbacksQuery, CallbackInput } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { changedFrom } from "../../shell/changed";
import { FormDialog, optionsOf, SelectField, TextField } from "../../ui";
import type { Closable } from "../parts/dialogs";
import { SourceField } from "../parts/SourceField";
import { messages } from "./messages";

export type Callback = AdminCallbacksQuery["callbacks"][number];

const createMutation = graphql(`
  mutation AdminCreateCallback($input: CallbackInput!, $idempotencyKey: String) {
    callbackCreate(input: $input, idempotencyKey: $idempotencyKey) {
      id
    }
  }
`);

export const updateMutation = graphql(`
  mutation AdminUpdateCallback($id: ID!, $input: CallbackPatchInput!) {
    callbackPatch(id: $id, input: $input) {
      id
    }
  }
`);

export function CallbackDialog({ callback, onClose }: Closable & { callback?: Callback }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const create = useCreation(createMutation);
  const update = useMutation(updateMutation);
  const action = callback ? update : create;
  const [shown] = useState<CallbackInput>({
    name: callback?.name ?? "",
    condition: callback?.condition ?? "",
    result: callback?.result ?? "DENIED",
    enabled: callback?.enabled ?? true,
  });
  const [input, setInput] = useState(shown);

  function set(changes: Partial<CallbackInput>): void {
    setInput({ ...input, ...changes });
    if (action.error) action.reset();
  }

  return (
    <FormDialog
      wide
      title={callback ? t.edit : t.create}
      action={action}
      onSubmit={() =>
        callback ? update.run({ id: callback.id, input: changedFrom(shown, input) }) : create.run({ input })
      }
      onClose={onClose}
    >
      <div className="columns">
        <TextField required label={words.name} value={input.name} onChange={(name) => set({ name })} />
        <SelectField
          label={t.answer}
          options={optionsOf(words.result)}
          value={input.result}
          onChange={(result) => set({ result })}
        />
      </div>
      <SourceField
        required
        rows={5}
        label={t.condition}
        hint={t.conditionHint}
        placeholder='resource.program == "git" && "--force" in resource.argv'
        value={input.condition}
        onChange={(condition) => set({ condition })}
        error={action.error}
      />
      <details>
        <summary className="hint">{t.variablesTitle}</summary>
        <dl className="facts variables">
          {Object.entries(t.variables).map(([name, meaning]) => (
            <div key={name}>
              <dt>
                <code>{name}</code>
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </details>
    </FormDialog>
  );
}
