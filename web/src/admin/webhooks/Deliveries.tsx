import { RefreshCw, Send } from "lucide-react";
import { type ReactNode, useState } from "react";
import { usePaged } from "../../api";
import { usePolling } from "../../api/polling";
import { graphql } from "../../gql";
import type { DeliveryStatus } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { Await, Badge, Empty, IconButton, Notice, revealed, SafeText, Section, Table, type Tone } from "../../ui";
import { Timestamp } from "../logs/Timestamp";
import { messages as shared } from "../messages";
import { OptionalSelect } from "../parts/pickers";
import { messages } from "./messages";
import type { Webhook } from "./WebhookDialog";

const deliveriesQuery = graphql(`
  query AdminDeliveries($webhookId: ID, $status: DeliveryStatus, $after: String) {
    webhookDeliveries(webhookId: $webhookId, status: $status, after: $after) {
      nodes {
        id
        webhookId
        eventType
        status
        attempts
        lastError
        createdAt
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const tones: Record<DeliveryStatus, Tone> = { PENDING: "warning", DELIVERED: "success", FAILED: "danger" };

export function Deliveries({ webhooks }: { webhooks: Webhook[] }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const [chosenId, setChosenId] = useState<string>();
  const [status, setStatus] = useState<DeliveryStatus>();
  const webhookId = webhooks.find(({ id }) => id === chosenId)?.id;
  const deliveries = usePaged(deliveriesQuery, { webhookId, status }, (data) => data.webhookDeliveries);
  const names = Object.fromEntries(webhooks.map(({ id, name }) => [id, revealed(name)]));

  usePolling(deliveries, (rows) => rows.some((delivery) => delivery.status === "PENDING"));

  return (
    <Section
      title={t.deliveries}
      description={t.deliveriesHint}
      actions={<IconButton icon={RefreshCw} label={a.refresh} onClick={deliveries.reload} />}
    >
      <div className="filters">
        <OptionalSelect label={t.webhook} names={names} value={webhookId} onChange={setChosenId} />
        <OptionalSelect label={a.status} names={t.statuses} value={status} onChange={setStatus} />
      </div>
      <Await query={deliveries} empty={<Empty icon={Send} title={t.noDeliveries} />}>
        {(rows) => (
          <Table
            label={t.deliveries}
            rows={rows}
            rowKey={({ id }) => id}
            columns={[
              { header: a.time, cell: ({ createdAt }) => <Timestamp time={createdAt} /> },
              {
                header: t.webhook,
                cell: (delivery) => <SafeText text={names[delivery.webhookId] ?? delivery.webhookId} />,
              },
              { header: t.event, cell: ({ eventType }) => <code>{eventType}</code> },
              { header: t.attempts, cell: ({ attempts }) => attempts },
              {
                header: a.status,
                cell: (delivery) => (
                  <>
                    <Badge tone={tones[delivery.status]}>{t.statuses[delivery.status]}</Badge>
                    {delivery.lastError && (
                      <p className="hint">
                        <SafeText text={delivery.lastError} limit={200} />
                      </p>
                    )}
                  </>
                ),
              },
            ]}
          />
        )}
      </Await>
    </Section>
  );
}

/** Follows one test message, whatever the table's filters hide. */
export function TestOutcome({ id, webhook }: { id: string; webhook: Webhook }): ReactNode {
  const t = useMessages(messages);
  const deliveries = usePaged(deliveriesQuery, { webhookId: webhook.id }, (data) => data.webhookDeliveries);
  const test = deliveries.data?.find((delivery) => delivery.id === id);
  const status = test?.status ?? "PENDING";
  usePolling(deliveries, () => test?.status === "PENDING");
  // So many messages have followed it that it has left the first page.
  if (!test && deliveries.hasMore && !deliveries.loading) return null;
  return (
    <Notice tone={status === "PENDING" ? "accent" : tones[status]}>
      {t.testOutcomes[status](revealed(webhook.name))} <SafeText text={test?.lastError ?? ""} limit={200} />
    </Notice>
  );
}
