import { ChevronRight, ReceiptText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { usePaged } from "../api";
import { useFormat, useMessages } from "../i18n";
import { common } from "../i18n/common";
import { messages as skillMessages } from "../skills/messages";
import { Arguments, Await, Badge, Facts, MoreActions, Notice, ResultBadge, revealed, SafeText } from "../ui";
import { messages } from "./messages";
import { decisionsQuery, type Receipt } from "./operations";

export function ReceiptCard({ receipt }: { receipt: Receipt }): ReactNode {
  const t = useMessages(messages);
  const format = useFormat();
  const [open, setOpen] = useState(false);
  const { status } = receipt;
  const milliseconds = Date.parse(receipt.endedAt) - Date.parse(receipt.startedAt ?? receipt.queuedAt);
  return (
    <>
      {receipt.error && (
        <Notice tone={status === "CANCELLED" ? "neutral" : "danger"}>
          <SafeText text={receipt.error} />
        </Notice>
      )}
      <details className="fold receipt" onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          <ReceiptText />
          <span className="grow strong">{t.receipt}</span>
          <span className="hint">{t.seconds(format.number(Math.round(milliseconds / 100) / 10))}</span>
          <Badge tone={status === "COMPLETED" ? "success" : status === "CANCELLED" ? "neutral" : "danger"}>
            {t.status[status]}
          </Badge>
          <ChevronRight className="fold-mark" />
        </summary>
        {open && <Particulars receipt={receipt} />}
      </details>
    </>
  );
}

const noDecisions = { nodes: [], pageInfo: { hasNextPage: false } };

function Particulars({ receipt }: { receipt: Receipt }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const { kind } = useMessages(skillMessages);
  const format = useFormat();
  const decisions = usePaged(
    decisionsQuery,
    { runId: receipt.runId },
    (data) => data.run.receipt?.decisions ?? noDecisions,
  );
  const { agentProfileRef: profile, inputTokens, outputTokens } = receipt;
  const list = (items: string[], separator = "\n"): ReactNode =>
    items.length > 0 ? <SafeText text={items.join(separator)} limit={600} /> : words.none;
  return (
    <div className="stack tight">
      {!receipt.sandboxed && receipt.agentId !== "chat" && receipt.startedAt && (
        <Notice tone="warning">{t.unsandboxed}</Notice>
      )}
      <Facts
        facts={[
          [t.profile, <SafeText text={`${profile.displayName} · ${kind[profile.kind]}`} />],
          [t.memory, receipt.memoryPolicy.enabled ? words.on : words.off],
          [t.sandbox, receipt.sandboxed && words.on],
          [t.context, list(receipt.contextRefs.map(({ title, ref }) => title ?? ref))],
          [t.roots, list(receipt.allowedRoots)],
          [t.skills, list(receipt.skills, ", ")],
          [t.filesChanged, list(receipt.filesChanged)],
          [
            t.tokens,
            inputTokens != null && t.tokenCounts(format.number(inputTokens), format.number(outputTokens ?? 0)),
          ],
          [t.ended, format.dateTime(receipt.endedAt)],
        ]}
      />
      {!receipt.filesChangedComplete && receipt.startedAt && <p className="hint">{t.filesIncomplete}</p>}
      <p className="field-label">{t.decisions}</p>
      <Await query={decisions} empty={<p className="hint">{t.noDecisions}</p>}>
        {(entries) => (
          <ul className="plain-list stack tight" aria-label={t.decisions}>
            {entries.map((entry, index) => (
              <li key={entry.id} className="stack tight">
                <div className="step">
                  <div className="grow">
                    <SafeText code text={entry.resource} limit={200} />
                    <MoreActions of={entry} />
                    <p className="hint safe-text">
                      {words.stage[entry.decidedBy]}
                      {entry.answeredByUserId && ` · ${revealed(entry.answeredByUserId)}`}
                    </p>
                  </div>
                  <ResultBadge result={entry.result} />
                </div>
                {/* An ask comes below its answer, which has shown the same. */}
                {!(entry.result === "ASK_USER" && entry.arguments === entries[index - 1]?.arguments) && (
                  <Arguments brief text={entry.arguments} />
                )}
              </li>
            ))}
          </ul>
        )}
      </Await>
    </div>
  );
}
