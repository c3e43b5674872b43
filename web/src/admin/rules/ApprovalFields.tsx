import type { ReactNode } from "react";
import type { ApprovalInput } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { Checkbox, SelectField, TextField } from "../../ui";
import { messages } from "./messages";

const noApproval: ApprovalInput = { group: "", count: 1, remember: false };

const counts = Array.from({ length: 20 }, (_, index) => String(index + 1)).map((value) => ({ value, label: value }));

interface Props {
  /** Without it, the caller's owner answers. */
  value: ApprovalInput | undefined;
  onChange: (value: ApprovalInput | undefined) => void;
}

export function ApprovalFields({ value, onChange }: Props): ReactNode {
  const t = useMessages(messages);
  return (
    <>
      <Checkbox
        label={t.needsApproval}
        hint={t.needsApprovalHint}
        checked={!!value}
        onChange={(needed) => onChange(needed ? noApproval : undefined)}
      />
      {value && (
        <div className="inset stack">
          <div className="columns">
            <TextField
              required
              mono
              autoCapitalize="off"
              label={t.approvingGroup}
              hint={t.groupHint}
              value={value.group}
              onChange={(group) => onChange({ ...value, group })}
            />
            <SelectField<string>
              label={t.approvalCount}
              options={counts}
              value={String(value.count)}
              onChange={(count) => onChange({ ...value, count: Number(count) })}
            />
          </div>
          <Checkbox
            label={t.approvalRemember}
            hint={t.approvalRememberHint}
            checked={!!value.remember}
            onChange={(remember) => onChange({ ...value, remember })}
          />
        </div>
      )}
    </>
  );
}
