import { Lightbulb } from "lucide-react";
import type { ReactNode } from "react";
import { useQuery } from "../../api";
import { graphql } from "../../gql";
import type { AclRuleInput } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Await, Button, Empty, ResultBadge, revealed, Table } from "../../ui";
import { messages as shared } from "../messages";
import { messages } from "./messages";
import { RulePattern } from "./RuleSummary";

const suggestionsQuery = graphql(`
  query AdminSuggestions {
    aclRuleSuggestions {
      permissionType
      resourcePrefix
      access
      result
      includeCurators
      answers
      users
    }
  }
`);

export function Suggestions({ onReview }: { onReview: (start: Partial<AclRuleInput>) => void }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const query = useQuery(suggestionsQuery, {});
  const suggestions = query.data?.aclRuleSuggestions.map(({ answers, users, ...rule }) => ({ answers, users, rule }));
  const empty = (
    <div className="card">
      <Empty icon={Lightbulb} title={t.noSuggestions}>
        {t.suggestionsHint}
      </Empty>
    </div>
  );
  return (
    <Await query={{ ...query, data: suggestions }} empty={empty}>
      {(rows) => (
        <>
          <p className="muted">{t.suggestionsHint}</p>
          <Table
            label={t.tabs.suggestions}
            rows={rows}
            rowKey={({ rule }) => JSON.stringify(rule)}
            columns={[
              { header: t.matches, cell: ({ rule }) => <RulePattern rule={rule} /> },
              { header: a.result, cell: ({ rule }) => <ResultBadge result={rule.result} /> },
              { header: t.evidence, cell: ({ answers, users }) => t.answeredBy(answers, users) },
              {
                header: words.actions,
                actions: true,
                cell: ({ rule }) => (
                  <Button
                    size="small"
                    aria-label={a.of(t.review, revealed(rule.resourcePrefix))}
                    onClick={() => onReview(rule)}
                  >
                    {t.review}
                  </Button>
                ),
              },
            ]}
          />
        </>
      )}
    </Await>
  );
}
