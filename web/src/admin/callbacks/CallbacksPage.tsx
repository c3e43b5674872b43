import { Braces, Pencil, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useMutation, useQuery } from "../../api";
import { graphql } from "../../gql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Await, type Column, Empty, ErrorNotice, Page, ResultBadge, revealed, SafeText, Switch, Table } from "../../ui";
import { messages as shared } from "../messages";
import { DeleteAction, DialogButton, RowAction } from "../parts/dialogs";
import { OrderControls, OrderStatus, useOrder } from "../parts/order";
import { type Callback, CallbackDialog, updateMutation } from "./CallbackDialog";
import { DefaultCallback } from "./DefaultCallback";
import { messages } from "./messages";

const callbacksQuery = graphql(`
  query AdminCallbacks {
    callbacks {
      id
      name
      condition
      result
      enabled
    }
  }
`);

const moveMutation = graphql(`
  mutation AdminMoveCallback($id: ID!, $beforeId: ID) {
    callbackMove(id: $id, beforeId: $beforeId) {
      id
    }
  }
`);

const deleteMutation = graphql(`
  mutation AdminDeleteCallback($id: ID!) {
    callbackDelete(id: $id) {
      id
    }
  }
`);

export function CallbacksPage(): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const query = useQuery(callbacksQuery, {});
  const update = useMutation(updateMutation);
  const order = useOrder(moveMutation, { items: query.data?.callbacks ?? [], loading: query.loading });

  const columns: Column<Callback>[] = [
    { header: a.order, cell: ({ name }, index) => <OrderControls order={order} index={index} name={name} /> },
    {
      header: t.condition,
      cell: ({ name, condition }) => (
        <>
          <p className="strong">
            <SafeText text={name} />
          </p>
          <span className="muted">
            <SafeText code text={condition} limit={300} />
          </span>
        </>
      ),
    },
    { header: t.answer, cell: ({ result }) => <ResultBadge result={result} /> },
    {
      header: a.enabled,
      cell: ({ id, name, enabled }) => (
        <Switch
          label={a.of(a.enabled, revealed(name))}
          checked={enabled}
          onChange={(on) => update.run({ id, input: { enabled: on } })}
        />
      ),
    },
    {
      header: words.actions,
      actions: true,
      cell: (callback) => (
        <>
          <RowAction
            icon={Pencil}
            label={words.edit}
            of={callback.name}
            dialog={(close) => <CallbackDialog callback={callback} onClose={close} />}
          />
          <DeleteAction
            of={callback.name}
            title={t.deleteTitle(revealed(callback.name))}

            mutation={deleteMutation}
            variables={{ id: callback.id }}
          >
            <p>{t.deleteHint}</p>
          </DeleteAction>
        </>
      ),
    },
  ];

  const create = (
    <DialogButton variant="primary" icon={Plus} dialog={(close) => <CallbackDialog onClose={close} />}>
      {t.create}
    </DialogButton>
  );
  return (
    <Page title={a.pages.callbacks} description={t.description} actions={create}>
      <OrderStatus order={order} />
      <ErrorNotice error={update.error} />
      <Await
        query={{ ...query, data: query.data?.callbacks }}
        empty={
          <div className="card">
            <Empty icon={Braces} title={t.empty}>
              {t.emptyHint}
            </Empty>
          </div>
        }
      >
        {(rows) => <Table label={a.pages.callbacks} columns={columns} rows={rows} rowKey={({ id }) => id} />}
      </Await>
      <DefaultCallback />
    </Page>
  );
}
