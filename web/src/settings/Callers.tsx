import { Ban, Bot, KeyRound, Pencil, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApi, usePaged } from "../api";
import { graphql } from "../gql";
import { useFormat, useMessages } from "../i18n";
import { common } from "../i18n/common";
import { Await, Badge, Button, Empty, IconButton, SafeText, Section, Table } from "../ui";
import { type Caller, CreateCaller, EditCaller, RevokeCaller, RotateToken } from "./callerDialogs";
import { CallerSetUp } from "./CallerSetUp";
import { callerMessages } from "./messages";

const callersQuery = graphql(`
  query MyCallers($after: String) {
    callers(after: $after) {
      nodes {
        id
        name
        isCurator
        hosted
        projectId
        timeoutSeconds
        expiresAt
        revokedAt
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export function Callers(): ReactNode {
  const t = useMessages(callerMessages);
  const words = useMessages(common);
  const callers = usePaged(callersQuery, {}, (data) => data.callers);
  const [dialog, setDialog] = useState<{ kind: "create" } | { kind: "edit" | "rotate" | "revoke"; caller: Caller }>();
  const [setUp, setSetUp] = useState<{ name: string; token?: string }>();
  const close = (): void => setDialog(undefined);

  function actions(caller: Caller): ReactNode {
    if (caller.hosted || caller.revokedAt) return null;
    return (
      <>
        <Button size="small" onClick={() => setSetUp({ name: caller.name })}>
          {t.setUp}
        </Button>
        <IconButton size="small" icon={Pencil} label={words.edit} onClick={() => setDialog({ kind: "edit", caller })} />
        <IconButton
          size="small"
          icon={KeyRound}
          label={t.rotate}
          onClick={() => setDialog({ kind: "rotate", caller })}
        />
        <IconButton size="small" icon={Ban} label={t.revoke} onClick={() => setDialog({ kind: "revoke", caller })} />
      </>
    );
  }

  const create = (
    <Button variant="primary" size="small" icon={Plus} onClick={() => setDialog({ kind: "create" })}>
      {t.create}
    </Button>
  );
  return (
    <Section title={t.title} description={t.hint} actions={create}>
      <Await query={callers} empty={<Empty icon={Bot} title={t.empty} />}>
        {(rows) => (
          <Table
            label={t.title}
            rows={rows}
            rowKey={(caller) => caller.id}
            columns={[
              { header: words.name, cell: (caller) => <SafeText text={caller.name} /> },
              { header: t.mode, cell: (caller) => (caller.isCurator ? t.asks : t.rulesOnly) },
              { header: t.token, cell: (caller) => <TokenState caller={caller} /> },
              { header: words.actions, actions: true, cell: actions },
            ]}
          />
        )}
      </Await>
      {dialog?.kind === "create" && <CreateCaller onIssued={setSetUp} onClose={close} />}
      {dialog?.kind === "edit" && <EditCaller caller={dialog.caller} onClose={close} />}
      {dialog?.kind === "rotate" && <RotateToken caller={dialog.caller} onIssued={setSetUp} onClose={close} />}
      {dialog?.kind === "revoke" && <RevokeCaller caller={dialog.caller} onClose={close} />}
      {setUp && !dialog && <CallerSetUp {...setUp} onClose={() => setSetUp(undefined)} />}
    </Section>
  );
}

function TokenState({ caller }: { caller: Caller }): ReactNode {
  const t = useMessages(callerMessages);
  const format = useFormat();
  const api = useApi();
  if (caller.hosted) return <Badge>{t.hosted}</Badge>;
  if (caller.revokedAt) return <Badge tone="danger">{t.revoked}</Badge>;
  if (!caller.expiresAt) return <Badge tone="success">{t.active}</Badge>;
  if (Date.parse(caller.expiresAt) < api.now()) return <Badge tone="warning">{t.expired}</Badge>;
  return <Badge tone="success">{t.until(format.dateTime(caller.expiresAt))}</Badge>;
}
