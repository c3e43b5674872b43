import { Pencil, Plus, Send, Webhook as WebhookIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMutation, useQuery } from "../../api";
import { graphql } from "../../gql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import {
  Await,
  Badge,
  Button,
  type Column,
  Empty,
  ErrorNotice,
  Page,
  revealed,
  SafeText,
  Switch,
  Table,
} from "../../ui";
import { messages as shared } from "../messages";
import { DeleteAction, DialogButton, RowAction } from "../parts/dialogs";
import { Deliveries, TestOutcome } from "./Deliveries";
import { messages } from "./messages";
import { SecretDialog, updateMutation, type Webhook, WebhookDialog } from "./WebhookDialog";

const webhooksQuery = graphql(`
  query AdminWebhooks {
    webhooks {
      id
      name
      origin
      events
      format
      enabled
    }
  }
`);

const testMutation = graphql(`
  mutation AdminTestWebhook($id: ID!) {
    webhookTest(id: $id) {
      id
      webhookId
    }
  }
`);

const deleteMutation = graphql(`
  mutation AdminDeleteWebhook($id: ID!) {
    webhookDelete(id: $id) {
      id
    }
  }
`);

export function WebhooksPage(): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const query = useQuery(webhooksQuery, {});
  const update = useMutation(updateMutation);
  const test = useMutation(testMutation);
  const [secret, setSecret] = useState<string>();
  const sent = test.data?.webhookTest;
  const tested = query.data?.webhooks.find(({ id }) => id === sent?.webhookId);

  const columns: Column<Webhook>[] = [
    {
      header: words.name,
      cell: ({ name, origin }) => (
        <>
          <p className="strong">
            <SafeText text={name} />
          </p>
          <span className="muted">
            <SafeText code text={origin} />
          </span>
        </>
      ),
    },
    {
      header: t.events,
      cell: ({ events }) => (
        <span className="row">
          {events.map((event) => (
            <Badge key={event}>{t.eventNames[event]}</Badge>
          ))}
        </span>
      ),
    },
    { header: t.format, cell: ({ format }) => t.formats[format] },
    {
      header: a.enabled,
      cell: ({ id, name, enabled }) => (
        <Switch
          label={a.of(a.enabled, revealed(name))}
          checked={enabled}
          onChange={(on) => update.run({ input: { id, enabled: on } })}
        />
      ),
    },
    {
      header: words.actions,
      actions: true,
      cell: (webhook) => (
        <>
          <Button
            size="small"
            icon={Send}
            aria-label={a.of(t.test, revealed(webhook.name))}
            onClick={() => void test.run({ id: webhook.id })}
          >
            {t.test}
          </Button>
          <RowAction
            icon={Pencil}
            label={words.edit}
            of={webhook.name}
            dialog={(close) => <WebhookDialog webhook={webhook} onClose={close} />}
          />
          <DeleteAction
            of={webhook.name}
            title={t.deleteTitle(revealed(webhook.name))}

            mutation={deleteMutation}
            variables={{ id: webhook.id }}
          >
            <p>{t.deleteHint}</p>
          </DeleteAction>
        </>
      ),
    },
  ];

  const create = (
    <DialogButton
      variant="primary"
      icon={Plus}
      dialog={(close) => <WebhookDialog onSecret={setSecret} onClose={close} />}
    >
      {t.create}
    </DialogButton>
  );
  return (
    <Page title={a.pages.webhooks} description={t.description} actions={create}>
      <ErrorNotice error={update.error ?? test.error} />
      <Await
        query={{ ...query, data: query.data?.webhooks }}
        empty={
          <div className="card">
            <Empty icon={WebhookIcon} title={t.empty}>
              {t.emptyHint}
            </Empty>
          </div>
        }
      >
        {(rows) => (
          <>
            <Table label={a.pages.webhooks} columns={columns} rows={rows} rowKey={({ id }) => id} />
            {sent && tested && <TestOutcome id={sent.id} webhook={tested} />}
            <Deliveries webhooks={rows} />
          </>
        )}
      </Await>
      {secret && <SecretDialog secret={secret} onClose={() => setSecret(undefined)} />}
    </Page>
  );
}
