import { type ReactNode, useState } from "react";
import { type Api, readPages, useApi, useCreation, useMutation } from "../../api";
import { graphql } from "../../gql";
import type { AclRuleInput } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { changedFrom } from "../../shell/changed";
import { Checkbox, FormDialog, optionsOf, SelectField, TextField } from "../../ui";
import { messages as shared } from "../messages";
import type { Closable } from "../parts/dialogs";
import { CallerField, OptionalSelect } from "../parts/pickers";
import { UserField, useUserQuestion } from "../parts/users";
import { DurationFields, durationOf, expiryOf } from "../parts/time";
import { ApprovalFields } from "./ApprovalFields";
import { messages } from "./messages";
import { createMutation, hasExpired, inputOf, moveMutation, type Rule, rulesQuery, updateMutation } from "./operations";
import { Replay, type ReplayDraft } from "./Replay";

const firstRuleQuery = graphql(`
  query AdminFirstRule {
    aclRules(first: 1) {
      nodes {
        id
      }
    }
  }
`);

export interface Draft {
  /** The saved rule to edit. */
  rule?: Rule;
  /** What a new rule starts with. */
  start?: Partial<AclRuleInput>;
}

export interface Outcome {
  message: string;
  warnings: string[];
  error?: Error;
}

const blank: AclRuleInput = {
  permissionType: "COMMAND_LINE",
  resourcePrefix: "",
  result: "ALLOWED",
  enforced: true,
  includeCurators: true,
  description: "",
};

/** An edit keeps its place among the other rules, so the whole list is replayed with that one swapped. */
async function rulesWith(api: Api, id: string, draft: AclRuleInput): Promise<AclRuleInput[]> {
  const { nodes } = await readPages(async (after) => (await api.query(rulesQuery, { after })).aclRules);
  return nodes.flatMap((rule) => (rule.id === id ? [draft] : hasExpired(rule, api.now()) ? [] : [inputOf(rule)]));
}

export function RuleDialog({
  rule,
  start,
  onSaved,
  onClose,
}: Draft & Closable & { onSaved: (outcome: Outcome) => void }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const api = useApi();
  const create = useCreation(createMutation);
  const update = useMutation(updateMutation);
  const [fields, setFields] = useState(rule ? inputOf(rule) : { ...blank, ...start });
  const [duration, setDuration] = useState(durationOf(rule?.expiresAt));
  const [placement, setPlacement] = useState<keyof typeof t.placements>("LAST");
  const set = (changes: Partial<AclRuleInput>): void => setFields({ ...fields, ...changes });
  const [user, setUser] = useState(fields.userId ?? "");
  const [settledUserId, setSettledUserId] = useState(fields.userId);
  const question = useUserQuestion();
  const action = rule ? update : create;
  const approval = (fields.result === "ASK_USER" && fields.approval) || undefined;

  async function putFirst(id: string): Promise<Outcome> {
    try {
      const beforeId = (await api.query(firstRuleQuery, {})).aclRules.nodes[0]?.id;
      const warnings = beforeId === id ? [] : (await api.mutate(moveMutation, { id, beforeId })).aclRuleMove.warnings;
      return { message: t.saved, warnings };
    } catch (error) {
      return { message: t.saved, warnings: [t.notMoved], error: error as Error };
    }
  }

  /** The rule as it would be saved. Undefined if the person does not say which user they mean. */
  async function draft(): Promise<AclRuleInput | undefined> {
    const typed = user.trim() || undefined;
    const userId = typed && typed !== settledUserId ? await question.resolve(typed) : typed;
    if (typed && !userId) return undefined;
    setSettledUserId(userId);
    return {
      ...fields,
      userId,
      group: fields.group?.trim() || undefined,
      approval: approval && { ...approval, group: approval.group.trim() },
      expiresAt: expiryOf(duration, api.now()),
    };
  }

  async function replayDraft(): Promise<ReplayDraft | undefined> {
    const input = await draft();
    if (!input) return undefined;
    return rule ? { rules: await rulesWith(api, rule.id, input), placement: "INSTEAD" } : { rules: [input], placement };
  }

  async function save(): Promise<unknown> {
    const input = await draft();
    if (!input) return false;
    if (rule) {
      const changes = changedFrom(inputOf(rule), input);
      const updated = (await update.run({ id: rule.id, input: changes }))?.aclRulePatch;
      if (updated) onSaved({ message: t.saved, warnings: updated.warnings });
      return updated;
    }
    const expiresAt = expiryOf(duration, create.now());
    const created = (await create.run({ input: { ...input, expiresAt } }))?.aclRulesCreate;
    if (!created?.rules[0]) return false;
    // The dialog closes either way: submitting it again would save the rule twice.
    if (placement === "FIRST") void putFirst(created.rules[0].id).then(onSaved);
    else onSaved({ message: t.saved, warnings: created.warnings });
    return true;
  }

  return (
    <FormDialog
      wide
      title={rule ? t.edit : t.create}
      action={{ busy: action.busy || question.busy, error: action.error }}
      onSubmit={save}
      onClose={onClose}
    >
      <div className="columns">
        <SelectField
          label={a.type}
          options={optionsOf(words.permissionType)}
          value={fields.permissionType}
          onChange={(permissionType) => set({ permissionType, access: undefined })}
        />
        {fields.permissionType === "NETWORK_ACCESS" && (
          <OptionalSelect
            label={a.access}
            blank={t.anyMethod}
            names={t.methods}
            value={fields.access}
            onChange={(access) => set({ access })}
          />
        )}
        {(fields.permissionType === "FILE_ACCESS" || fields.permissionType === "DATA_ACCESS") && (
          <OptionalSelect
            label={a.access}
            blank={a.readAndWrite}
            names={words.access}
            value={fields.access}
            onChange={(access) => set({ access })}
          />
        )}
        <SelectField
          label={a.result}
          options={optionsOf(words.result)}
          value={fields.result}
          onChange={(result) => set({ result })}
        />
      </div>
      {fields.permissionType === "NETWORK_ACCESS" && fields.result === "ALLOWED" && (
        <p className="hint">{t.methodHint}</p>
      )}
      <TextField
        required
        mono
        autoCapitalize="off"
        label={t.prefix}
        hint={t.prefixHints[fields.permissionType]}
        value={fields.resourcePrefix}
        onChange={(resourcePrefix) => set({ resourcePrefix })}
      />
      {fields.result === "ASK_USER" && <ApprovalFields value={approval} onChange={(next) => set({ approval: next })} />}
      <TextField label={t.note} value={fields.description ?? ""} onChange={(description) => set({ description })} />
      <div className="columns">
        <UserField blank={t.everyone} hint={a.userHint} value={user} onChange={setUser} />
        <CallerField
          userId={user}
          value={fields.callerId ?? ""}
          onChange={(callerId) => set({ callerId: callerId || undefined })}
        />
        <TextField
          autoCapitalize="off"
          label={t.group}
          placeholder={a.any}
          hint={t.scopeGroupHint}
          value={fields.group ?? ""}
          onChange={(group) => set({ group })}
        />
      </div>
      <div className="columns">
        <DurationFields value={duration} onChange={setDuration} />
        {!rule && (
          <SelectField
            label={a.position}
            options={optionsOf(t.placements)}
            value={placement}
            onChange={(next) => setPlacement(next)}
          />
        )}
      </div>
      {!approval && (
        <Checkbox
          label={t.includeCurators}
          hint={t.includeCuratorsHint}
          checked={!!fields.includeCurators}
          onChange={(includeCurators) => set({ includeCurators })}
        />
      )}
      {fields.result === "DENIED" && (
        <Checkbox
          label={t.enforced}
          hint={t.enforcedHint}
          checked={!!fields.enforced}
          onChange={(enforced) => set({ enforced })}
        />
      )}
      <Replay
        version={JSON.stringify([fields, user, duration, placement])}
        draft={replayDraft}
        disabled={!fields.resourcePrefix}
      />
      {question.shown}
    </FormDialog>
  );
}
