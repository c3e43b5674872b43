import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Badge, ResultBadge, SafeText } from "../../ui";
import { Name } from "../parts/names";
import { messages } from "./messages";
import type { Rule } from "./operations";

type Pattern = Pick<Rule, "permissionType" | "resourcePrefix" | "access"> & { description?: string };

/** What a rule matches. */
export function RulePattern({ rule }: { rule: Pattern }): ReactNode {
  const words = useMessages(common);
  return (
    <div>
      <SafeText code text={rule.resourcePrefix} limit={200} />
      <p className="hint">
        {words.permissionType[rule.permissionType]}
        {rule.access && ` · ${words.access[rule.access]}`}
        {rule.description && (
          <>
            {" "}
            · <SafeText text={rule.description} limit={200} />
          </>
        )}
      </p>
    </div>
  );
}

export function RuleResult({
  rule,
}: {
  rule: Pick<Rule, "result" | "enforced"> & Partial<Pick<Rule, "approval">>;
}): ReactNode {
  const t = useMessages(messages);
  return (
    <span className="row">
      <ResultBadge result={rule.result} />
      {rule.result === "DENIED" && rule.enforced && <Badge icon={Lock}>{t.enforcedBadge}</Badge>}
      {rule.approval && (
        <span>
          <SafeText text={t.approval(rule.approval.count, rule.approval.group)} />
          {rule.approval.remember && <span className="hint"> · {t.approvalRemembered}</span>}
        </span>
      )}
    </span>
  );
}

export function RuleScope({ rule }: { rule: Rule }): ReactNode {
  const t = useMessages(messages);
  const bindsCurators = rule.includeCurators || !!rule.approval || (rule.result === "DENIED" && rule.enforced);
  return (
    <>
      {rule.userId && (
        <p>
          <Name kind="user" id={rule.userId} />
        </p>
      )}
      {rule.callerId && (
        <p>
          <Name kind="caller" id={rule.callerId} />
        </p>
      )}
      {rule.group && (
        <p>
          <SafeText text={t.ofGroup(rule.group)} />
        </p>
      )}
      {!rule.userId && !rule.callerId && !rule.group && <p>{t.everyone}</p>}
      {!bindsCurators && <p className="hint">{t.curatorsAsk}</p>}
    </>
  );
}
