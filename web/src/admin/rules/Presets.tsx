import { Layers } from "lucide-react";
import type { ReactNode } from "react";
import { useQuery } from "../../api";
import { graphql } from "../../gql";
import { useMessages } from "../../i18n";
import { Await, Badge, Empty, Section, Table } from "../../ui";
import { messages as shared } from "../messages";
import { Confirm, DialogButton } from "../parts/dialogs";
import { messages } from "./messages";
import type { Outcome } from "./RuleDialog";
import { RulePattern, RuleResult } from "./RuleSummary";

const presetsQuery = graphql(`
  query AdminPresets {
    aclPresets {
      name
      description
      ruleCount
      rules {
        permissionType
        resourcePrefix
        access
        description
        result
        enforced
      }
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
  const a = useMessages(shared);
  const query = useQuery(presetsQuery, {});
  return (
    <Await query={{ ...query, data: query.data?.aclPresets }} empty={<Empty icon={Layers} title={t.noPresets} />}>
      {(presets) => (
        <div className="stack">
          {presets.map(({ name, description, ruleCount, rules: listed }) => (
            <Section key={name} title={name} description={description}>
              <div className="row between">
                <Badge>{t.ruleCount(ruleCount)}</Badge>
                <DialogButton
                  size="small"
                  dialog={(close) => (
                    <Confirm
                      harmless
                      wide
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
                      <div className="short-table">
                        <Table
                          label={name}
                          rows={listed}
                          rowKey={(rule) => JSON.stringify(rule)}
                          columns={[
                            { header: t.matches, cell: (rule) => <RulePattern rule={rule} /> },
                            { header: a.result, cell: (rule) => <RuleResult rule={rule} /> },
                          ]}
                        />
                      </div>
                      <p className="muted">{t.addPresetHint}</p>
                    </Confirm>
                  )}
                >
                  {t.review}
                </DialogButton>
              </div>
            </Section>
          ))}
        </div>
      )}
    </Await>
  );
}
