import { type ReactNode, useState } from "react";
import { useCreation, useMutation } from "../../api";
import { graphql } from "../../gql";
import type { AdminWebhooksQuery, WebhookEvent, WebhookFormat } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { changedFrom } from "../../shell/changed";
import { Button, Checkbox, CodeBlock, Dialog, FormDialog, Notice, optionsOf, SelectField, TextField } from "../../ui";
import type { Closable } from "../parts/dialogs";
import { messages } from "./messages";

export type Webhook = AdminWebhooksQuery["webhooks"][number];

const createMutation = graphql(`
  mutation AdminCreateWebhook($input: WebhookInput!, $idempotencyKey: String) {
    webhookCreate(input: $input, idempotencyKey: $idempotencyKey) {
      secret
    }
  }
`);

export const updateMutation = graphql(`
  mutation AdminUpdateWebhook($input: WebhookUpdateInput!) {
    webhookUpdate(input: $input) {
      id
    }
  }
`);

interface WebhookDialogProps extends Closable {
  webhook?: Webhook;
  onSecret?: (secret: string) => void;
}

export function WebhookDialog({ webhook, onSecret, onClose }: WebhookDialogProps): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const create = useCreation(createMutation);
  const update = useMutation(updateMutation);
  const [shown] = useState(webhook);
  const [name, setName] = useState(webhook?.name ?? "");
  const [url, setUrl] = useState("");
  const [format, setFormat] = useState<WebhookFormat>(webhook?.format ?? "STANDARD");
  const [events, setEvents] = useState<WebhookEvent[]>(webhook?.events ?? ["REQUEST_CREATED"]);

  async function save(): Promise<unknown> {
    if (shown) {
      const changes = changedFrom(shown, { ...shown, name, format, events });
      return update.run({ input: { ...changes, id: shown.id, url: url || undefined } });
    }
    const created = await create.run({ input: { name, url, format, events } });
    if (created) onSecret?.(created.webhookCreate.secret);
    return created;
  }

  return (
    <FormDialog
      title={webhook ? t.edit : t.create}
      submitLabel={webhook ? words.save : words.create}
      action={webhook ? update : create}
      onSubmit={save}
      onClose={onClose}
    >
      <TextField required label={words.name} value={name} onChange={setName} />
      <TextField
        mono
        type="url"
        autoComplete="off"
        required={!webhook}
        label={t.url}
        hint={webhook ? t.urlKept : t.urlHint}
        placeholder={webhook ? `${webhook.origin}/…` : "https://"}
        value={url}
        onChange={setUrl}
      />
      <SelectField
        label={t.format}
        options={optionsOf(t.formats)}
        value={format}
        onChange={(next) => setFormat(next)}
      />
      <fieldset>
        <legend className="field-label">{t.events}</legend>
        <div className="stack tight choices">
          {optionsOf(t.eventNames).map(({ value, label }) => (
            <Checkbox
              key={value}
              label={label}
              checked={events.includes(value)}
              onChange={(on) => setEvents(on ? [...events, value] : events.filter((event) => event !== value))}
            />
          ))}
        </div>
      </fieldset>
    </FormDialog>
  );
}

export function SecretDialog({ secret, onClose }: Closable & { secret: string }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  return (
    <Dialog title={t.secretTitle} onClose={onClose}>
      <p>{t.secretHint}</p>
      <CodeBlock copy text={secret} />
      <Notice tone="warning">{t.secretOnce}</Notice>
      <div className="row end">
        <Button variant="primary" onClick={onClose}>
          {words.done}
        </Button>
      </div>
    </Dialog>
  );
}
