import { Pencil, Plug, Plus, RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMutation, useQuery } from "../../api";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Await, Button, Empty, ErrorNotice, Facts, Notice, Page, Reason, SafeText, Section } from "../../ui";
import { Timestamp } from "../logs/Timestamp";
import { messages as shared } from "../messages";
import { DeleteAction, DialogButton, RowAction } from "../parts/dialogs";
import { type Draft, type Outcome, RuleDialog } from "../rules/RuleDialog";
import { messages } from "./messages";
import { deleteMutation, serversQuery, testMutation, type ToolServer } from "./operations";
import { EditDialog, RegisterDialog } from "./ServerDialogs";
import { ServerRules } from "./ServerRules";
import { ToolTable } from "./ToolTable";

export function ToolServersPage(): ReactNode {
  const t = useMessages(messages);
  const title = useMessages(shared).pages.toolservers;
  const query = useQuery(serversQuery, {});
  const register = (
    <DialogButton variant="primary" icon={Plus} dialog={(close) => <RegisterDialog onClose={close} />}>
      {t.registerTitle}
    </DialogButton>
  );
  const empty = (
    <div className="card">
      <Empty icon={Plug} title={t.empty}>
        {t.emptyHint}
      </Empty>
    </div>
  );
  return (
    <Page title={title} description={t.description} actions={register}>
      <Await query={{ ...query, data: query.data?.toolServers }} empty={empty}>
        {(servers) => servers.map((server) => <ServerCard key={server.id} server={server} />)}
      </Await>
    </Page>
  );
}

function ServerCard({ server }: { server: ToolServer }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const test = useMutation(testMutation);
  const [draft, setDraft] = useState<Draft>();
  const [saved, setSaved] = useState<Outcome>();
  const { id, name, lastError } = server;
  const withheld = server.tools.filter(({ status }) => status === "NEW" || status === "CHANGED").length;

  const actions = (
    <>
      <Button
        size="small"
        icon={RefreshCw}
        busy={test.busy}
        aria-label={a.of(t.test, name)}
        onClick={() => void test.run({ id })}
      >
        {t.test}
      </Button>
      <RowAction
        icon={Pencil}
        label={words.edit}
        of={name}
        dialog={(close) => <EditDialog server={server} onClose={close} />}
      />
      <DeleteAction of={name} title={t.deleteTitle(name)} mutation={deleteMutation} variables={{ id }}>
        <p>{t.deleteHint}</p>
      </DeleteAction>
    </>
  );
  return (
    <Section title={name} description={server.description && <SafeText text={server.description} />} actions={actions}>
      <ErrorNotice error={test.error ?? saved?.error} />
      {lastError ? (
        <Notice tone="danger">
          <p className="strong">{t.unreadable}</p>
          <SafeText text={lastError} />
        </Notice>
      ) : (
        test.data?.toolServerTest.lastError === null && <Notice tone="success">{t.reachable}</Notice>
      )}
      {withheld > 0 && <Notice tone="warning">{t.withheld(withheld)}</Notice>}
      {saved?.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          <Reason text={warning} />
        </Notice>
      ))}
      <Facts
        facts={[
          [t.origin, <SafeText code text={server.origin} />],
          [t.token, server.hasBearerToken ? t.tokenSet : words.none],
          [t.route, <SafeText code text={`${location.origin}/mcp/${name}`} />],
          [t.readAt, <Timestamp full time={server.readAt} />],
        ]}
      />
      <ToolTable server={server} onOffer={(start) => setDraft({ start })} />
      <ServerRules name={name} rules={server.rules} />
      {draft && <RuleDialog {...draft} onSaved={setSaved} onClose={() => setDraft(undefined)} />}
    </Section>
  );
}
