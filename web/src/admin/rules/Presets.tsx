import { Layers } from "lucide-react";
import type { ReactNode } from "react";
import { useQuery } from "../../api";
import { graphql } from "../../gql";
import { useMessages } from "../../i18n";
import { Await, Badge, Empty, Section } from "../../ui";
import { Confirm, DialogButton } from "../shared/dialogs";
import { messages } from "./messages";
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

const applyMutation = graphql(`
  mutation AdminApplyPreset($name: String!) {
    aclPresetApply(name: $name) {
      rules {
        id
      }
      warnings
    }
  }
`);

export function Presets({ onApplied }: { onApplied: (outcome: Outcome) => void }): ReactNode {
  const t = useMessages(messages);
  const query = useQuery(presetsQuery, {});
  return (
    <Await query={{ ...query, data: query.data?.aclPresets }} empty={<Empty icon={Layers} title={t.noPresets} />}>
      {(presets) => (
        <div className="card-grid">
          {presets.map(({ name, description, ruleCount }) => (
            <Section key={name} title={name} description={description}>
              <div className="row between">
                <Badge>{t.ruleCount(ruleCount)}</Badge>
                <DialogButton
                  size="small"
                  dialog={(close) => (
                    <Confirm
                      harmless
                      title={t.addPresetTitle(name)}
                      submitLabel={t.addPreset}
                      mutation={applyMutation}
                      variables={{ name }}
                      onDone={({ aclPresetApply: { rules, warnings } }) =>
                        onApplied({ message: t.presetAdded(rules.length), warnings })
                      }
                      onClose={close}
                    >
                      <p>{description}</p>
                      <p className="muted">{t.addPresetHint}</p>
                    </Confirm>
                  )}
                >
                  {t.addPreset}
                </DialogButton>
              </div>
            </Section>
          ))}
        </div>
      )}
    </Await>
  );
}
