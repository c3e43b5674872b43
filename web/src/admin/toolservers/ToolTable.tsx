import { Eye } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApi, useMutation } from "../../api";
import type { AclRuleInput, ToolServerToolStatus } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Badge, Button, CodeBlock, Dialog, Diff, FormDialog, revealed, SafeText, Table, type Tone } from "../../ui";
import { messages as shared } from "../messages";
import { type Closable, DialogButton, RowAction } from "../parts/dialogs";
import { couldCover } from "./coverage";
import { messages } from "./messages";
import { acceptMutation, type Tool, type ToolServer } from "./operations";
import { ServerRules } from "./ServerRules";

const tones: Record<ToolServerToolStatus, Tone> = {
  ACCEPTED: "success",
  NEW: "warning",
  CHANGED: "warning",
  MISSING: "neutral",
  UNUSABLE: "danger",
};

interface Props {
  server: ToolServer;
  onOffer: (rule: Partial<AclRuleInput>) => void;
}

export function ToolTable({ server, onOffer }: Props): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  if (server.tools.length === 0) return <p className="muted">{t.noTools}</p>;
  return (
    <Table
      label={t.toolsOf(server.name)}
      rows={server.tools}
      rowKey={({ name }) => name}
      columns={[
        {
          header: t.tool,
          cell: (tool) => (
            <>
              <SafeText code text={tool.function} limit={200} />
              <p className="hint">
                <SafeText text={tool.description} limit={200} />
              </p>
            </>
          ),
        },
        {
          header: a.status,
          cell: ({ status, problem }) => (
            <>
              <Badge tone={tones[status]}>{t.statuses[status]}</Badge>
              {problem && (
                <p className="hint">
                  <SafeText text={problem} />
                </p>
              )}
            </>
          ),
        },
        { header: t.claim, cell: (tool) => <Claim server={server} tool={tool} onOffer={onOffer} /> },
        { header: words.actions, actions: true, cell: (tool) => <Definition server={server} tool={tool} /> },
      ]}
    />
  );
}

function Claim({ server, tool, onOffer }: Props & { tool: Tool }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  if (!tool.readOnlyHint) return <span className="muted">{t.mayWrite}</span>;
  const hasRule = server.rules.some((rule) => rule.resourcePrefix === tool.function && isForEveryone(rule));
  const covered = server.tools.find(({ name }) => name !== tool.name && couldCover(tool.name, name));
  const rule = { permissionType: "FUNCTION", resourcePrefix: tool.function, description: t.ruleNote } as const;
  return (
    <div className="row">
      {t.onlyReads}
      {tool.status === "ACCEPTED" &&
        !hasRule &&
        (covered ? (
          <span className="hint">{t.wouldCover(revealed(covered.name))}</span>
        ) : (
          <Button
            size="small"
            aria-haspopup="dialog"
            aria-label={a.of(t.offerRule, revealed(tool.name))}
            onClick={() => onOffer(rule)}
          >
            {t.offerRule}
          </Button>
        ))}
    </div>
  );
}

const isForEveryone = (rule: ToolServer["rules"][number]): boolean => !rule.userId && !rule.callerId && !rule.group;

function Definition({ server, tool }: { server: ToolServer; tool: Tool }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const { name, status, definition } = tool;
  if (!definition) return null;
  if (status === "NEW" || status === "CHANGED") {
    return (
      <DialogButton
        size="small"
        variant="primary"
        aria-label={a.of(t.review, revealed(name))}
        dialog={(close) => <ReviewDialog server={server} tool={tool} onClose={close} />}
      >
        {t.review}
      </DialogButton>
    );
  }
  return (
    <RowAction
      icon={Eye}
      label={t.definition}
      of={name}
      dialog={(close) => (
        <Dialog wide title={revealed(tool.function)} onClose={close}>
          <CodeBlock copy text={definition} />
        </Dialog>
      )}
    />
  );
}

function ReviewDialog({ server, tool, onClose }: Closable & { server: ToolServer; tool: Tool }): ReactNode {
  const t = useMessages(messages);
  const api = useApi();
  const accept = useMutation(acceptMutation);
  // What is accepted is what was read, whatever a reload brings while the dialog is open.
  const [{ name, status, diff, digest }] = useState(tool);

  async function submit(): Promise<unknown> {
    const accepted = await accept.run({ id: server.id, toolName: name, digest: digest ?? "" });
    if (!accepted) api.reloadViews();
    return accepted;
  }

  return (
    <FormDialog
      wide
      title={t.reviewTitle(revealed(name))}
      submitLabel={t.accept}
      action={accept}
      onSubmit={submit}
      onClose={onClose}
    >
      <p>{status === "NEW" ? t.newHint : t.changedHint}</p>
      <Diff text={diff ?? ""} />
      <ServerRules name={server.name} rules={server.rules} />
    </FormDialog>
  );
}
