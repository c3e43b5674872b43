import { Layers } from "lucide-react";
import type { ReactNode } from "react";
import { useQuery } from "../../api";
import { graphql } from "../../gql";
import { useMessages } from "../../i18n";
import { Await, Badge, Empty, Section } from "../../ui";
import { messages } from "./messages";
import { PresetReview } from "./PresetReview";
import type { Outcome } from "./RuleDialog";

const presetsQuery = graphql(`
  query AdminPresets {
    aclPresets {
      name
      description
      ruleCount
    }
  }
`);

export function Presets({ onApplied }: { onApplied: (outcome: Outcome) => void }): ReactNode {
  const t = useMessages(messages);
  const query = useQuery(presetsQuery, {});
  return (
    <Await query={{ ...query, data: query.data?.aclPresets }} empty={<Empty icon={Layers} title={t.noPresets} />}>
      {(presets) => (
        <div className="stack">
          {presets.map(({ name, description, ruleCount }) => (
            <Section key={name} title={name} description={description}>
              <PresetReview name={name} onApplied={onApplied}>
                <Badge>{t.ruleCount(ruleCount)}</Badge>
              </PresetReview>
            </Section>
          ))}
        </div>
      )}
    </Await>
  );
}
