import { ListOrdered, Pencil, SearchX, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { useApi, usePaged } from "../../api";
import { useFormat, useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import type { PermissionResult, PermissionType } from "../../gql/graphql";
import { Await, Badge, type Column, Empty, IconButton, Reason, revealed, Table, TextField } from "../../ui";
import { messages as shared } from "../messages";
import { DeleteAction } from "../parts/dialogs";
import { OrderControls, OrderStatus, useOrder } from "../parts/order";
import { OptionalSelect } from "../parts/pickers";
import { messages } from "./messages";
import { deleteMutation, hasExpired, moveMutation, type Rule, rulesQuery } from "./operations";
import { RulePattern, RuleResult, RuleScope } from "./RuleSummary";

// The filters see only what is loaded.
const pagesAtOnce = 5;

export function RuleList({ onEdit, onChange }: { onEdit: (rule: Rule) => void; onChange: () => void }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const format = useFormat();
  const api = useApi();
  const rules = usePaged(rulesQuery, {}, (data) => data.aclRules, pagesAtOnce);
  const order = useOrder(moveMutation, { ...rules, items: rules.data ?? [] });
  const [search, setSearch] = useState("");
  const [type, setType] = useState<PermissionType>();
  const [result, setResult] = useState<PermissionResult>();

  const shown = (rules.data ?? [])
    .map((rule, index) => ({ ...rule, index }))
    .filter((rule) => (!type || rule.permissionType === type) && (!result || rule.result === result))
    .filter((rule) =>
      [rule.resourcePrefix, rule.description, rule.userId, rule.group, rule.approval?.group].some((text) =>
        text?.toLowerCase().includes(search.trim().toLowerCase()),
      ),
    )
    .map((rule, row, rows) => ({ ...rule, between: [rows[row - 1]?.index, rows[row + 1]?.index] as const }));

  const columns: Column<(typeof shown)[number]>[] = [
    {
      header: a.order,
      cell: (rule) => (
        <OrderControls order={order} index={rule.index} between={rule.between} name={rule.resourcePrefix} />
      ),
    },
    {
      header: t.matches,
      cell: (rule) => (
        <>
          <RulePattern rule={rule} />
          {rule.warning && (
            <p className="inline-warning">
              <TriangleAlert />
              <Reason text={rule.warning} />
            </p>
          )}
        </>
      ),
    },
    { header: a.result, cell: (rule) => <RuleResult rule={rule} /> },
    {
      header: t.scope,
      cell: (rule) => (
        <div className="who">
          <RuleScope rule={rule} />
          {hasExpired(rule, api.now()) ? (
            <Badge tone="warning">{t.expired}</Badge>
          ) : (
            rule.expiresAt && <p className="hint">{t.until(format.dateTime(rule.expiresAt))}</p>
          )}
        </div>
      ),
    },
    {
      header: t.hits,
      cell: (rule) => (
        <>
          <p>{format.number(rule.hits)}</p>
          <p className="hint nowrap">{rule.lastHitAt ? format.dateTime(rule.lastHitAt) : t.neverUsed}</p>
        </>
      ),
    },
    {
      header: words.actions,
      actions: true,
      cell: (rule) => (
        <>
          <IconButton
            size="small"
            icon={Pencil}
            label={a.of(words.edit, revealed(rule.resourcePrefix))}
            title={words.edit}
            onClick={() => onEdit(rule)}
          />
          <DeleteAction
            of={rule.resourcePrefix}
            title={t.deleteTitle}

            mutation={deleteMutation}
            variables={{ id: rule.id }}
            onDone={onChange}
          >
            <div className="code-block">
              <div className="grow">
                <RulePattern rule={rule} />
              </div>
              <RuleResult rule={rule} />
            </div>
            <p>{t.deleteHint}</p>
          </DeleteAction>
        </>
      ),
    },
  ];

  const empty = (
    <div className="card">
      <Empty icon={ListOrdered} title={t.empty}>
        <p>{t.emptyHint}</p>
        <Link to="/admin/rules/presets">{t.startWithPreset}</Link>
      </Empty>
    </div>
  );
  return (
    <Await query={rules} empty={empty}>
      {(loaded) => (
        <>
          <div className="filters" role="search">
            <TextField type="search" label={t.search} placeholder={t.searchHint} value={search} onChange={setSearch} />
            <OptionalSelect label={a.type} names={words.permissionType} value={type} onChange={setType} />
            <OptionalSelect label={a.result} names={words.result} value={result} onChange={setResult} />
          </div>
          <OrderStatus order={order} />
          {shown.length > 0 ? (
            <Table label={a.pages.rules} columns={columns} rows={shown} rowKey={(rule) => rule.id} />
          ) : (
            <Empty icon={SearchX} title={t.noMatch} />
          )}
          {rules.hasMore && <p className="hint">{t.partlyLoaded(loaded.length)}</p>}
        </>
      )}
    </Await>
  );
}
