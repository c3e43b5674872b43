import type { ReactNode } from "react";
import { useMessages } from "../../i18n";
import { Table } from "../../ui";
import { messages as shared } from "../messages";
import { messages as ruleMessages } from "../rules/messages";
import type { Rule } from "../rules/operations";
import { RulePattern, RuleResult, RuleScope } from "../rules/RuleSummary";
import { messages } from "./messages";

/** The rules that meet the tools of a server of this name. */
export function ServerRules({ name, rules }: { name: string; rules: Rule[] }): ReactNode {
  const t = useMessages(messages);
  const r = useMessages(ruleMessages);
  const a = useMessages(shared);
  if (rules.length === 0) return <p className="hint">{t.noRules(name)}</p>;
  return (
    <div className="stack tight">
      <p className="strong">{t.rules(name)}</p>
      <Table
        label={t.rules(name)}
        rows={rules}
        rowKey={({ id }) => id}
        columns={[
          { header: r.matches, cell: (rule) => <RulePattern rule={rule} /> },
          { header: a.result, cell: (rule) => <RuleResult rule={rule} /> },
          { header: r.scope, cell: (rule) => <RuleScope rule={rule} /> },
        ]}
      />
    </div>
  );
}
