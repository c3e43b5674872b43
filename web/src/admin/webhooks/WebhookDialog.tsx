import { type ReactNode, useState } from "react";
import { useCreation, useLazyQuery, useMutation } from "../../api";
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

const eventsQuery = graphql(`
  query AdminWebhookEvents {
    webhooks {
      id
      events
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
  const reread = useLazyQuery(eventsQuery);
  const [shown] = useState(webhook);
  const [name, setName] = useState(webhook?.name ?? "");
  const [url, setUrl] = useState("");
  const [format, setFormat] = useState<WebhookFormat>(webhook?.format ?? "STANDARD");
  const [events, setEvents] = useState<WebhookEvent[]>(webhook?.events ?? ["REQUEST_CREATED"]);

  async function saveChanges(was: Webhook): Promise<unknown> {
    const changes = changedFrom(was, { ...was, name, format, events });
    if (changes.events) {
      // The list is saved whole, so the ticks that changed are made on the list as it is now.
      const latest = await reread.run({});
      if (!latest) return false;
      const saved = latest.webhooks.find(({ id }) => id === was.id)?.events ?? [];
      const ticked = events.filter((event) => !was.events.includes(event));
      const unticked = was.events.filter((event) => !events.includes(event));
      changes.events = [...new Set([...saved, ...ticked])].filter((event) => !unticked.includes(event));
    }
    return update.run({ input: { ...changes, id: was.id, url: url || undefined } });
  }

  async function save(): Promise<unknown> {
    if (shown) return saveChanges(shown);
    const created = await create.run({ input: { name, url, format, events } });
    if (created) onSecret?.(created.webhookCreate.secret);
    return created;
  }

  return (
    <FormDialog
      title={webhook ? t.edit : t.create}
      submitLabel={webhook ? words.save : words.create}
      action={webhook ? { busy: reread.busy || update.busy, error: reread.error ?? update.error } : create}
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
