import { SlidersHorizontal } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { AuditFilter } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Button, optionsOf, SelectField, TextField } from "../../ui";
import { messages as shared } from "../messages";
import { type Filters, keyOf, type Values } from "../parts/filters";
import { CallerField, OptionalSelect, ProjectField } from "../parts/pickers";
import { UserField } from "../parts/users";
import { messages } from "./messages";
import { PeriodFields, type PeriodKey } from "./period";

const rarerKeys = [
  "callerId",
  "permissionType",
  "decidedBy",
  "projectId",
  "answeredByUserId",
  "requestId",
  "runId",
] as const;
export type Key = keyof AuditFilter | PeriodKey;

/** A report has no result, stage or answerer to filter by. */
export const onlyFlagged = { flagged: "true", result: undefined, decidedBy: undefined, answeredByUserId: undefined };

/** A conversation is read whole, however old it is. */
export function usualPeriod(values: Values<Key>): "all" | "day" {
  return values.conversationId ? "all" : "day";
}

export function AuditFilters({ filters }: { filters: Filters<Key> }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const { values, set } = filters;
  const [opened, setOpened] = useState<boolean>();
  const rarerInUse = rarerKeys.filter((key) => values[key]).length;
  if (opened === undefined && rarerInUse > 0) setOpened(true);
  const text = (key: Key): { value: string; onChange: (value: string) => void } => ({
    value: values[key] ?? "",
    onChange: (value) => set({ [key]: value }),
  });
  return (
    <div className="stack tight" role="search">
      <div className="filters">
        <TextField type="search" label={t.resourceContains} {...text("resourceContains")} />
        <UserField blank={a.any} {...text("userId")} />
        <SelectField
          label={t.show}
          options={optionsOf(t.views)}
          value={values.flagged === "true" ? "flagged" : "checks"}
          onChange={(view) => set(view === "flagged" ? onlyFlagged : { flagged: undefined })}
        />
        <OptionalSelect
          label={a.result}
          names={words.result}
          value={keyOf(words.result, values.result)}
          onChange={(result) => set({ result, flagged: undefined })}
        />
        <PeriodFields filters={filters} usual={usualPeriod(values)} />
        <TextField mono label={t.conversation} {...text("conversationId")} />
        {opened && (
          <>
            <CallerField withRevoked userId={values.userId} {...text("callerId")} />
            <OptionalSelect
              label={a.type}
              names={words.permissionType}
              value={keyOf(words.permissionType, values.permissionType)}
              onChange={(permissionType) => set({ permissionType })}
            />
            <OptionalSelect
              label={t.decidedBy}
              names={words.stage}
              value={keyOf(words.stage, values.decidedBy)}
              onChange={(decidedBy) => set({ decidedBy, flagged: undefined })}
            />
            <ProjectField {...text("projectId")} />
            <UserField label={t.answeredBy} blank={a.any} {...text("answeredByUserId")} />
            <TextField mono label={t.request} {...text("requestId")} />
            <TextField mono label={t.run} {...text("runId")} />
          </>
        )}
      </div>
      <div className="row">
        <Button
          size="small"
          variant="ghost"
          icon={SlidersHorizontal}
          aria-expanded={!!opened}
          onClick={() => setOpened(!opened)}
        >
          {opened ? t.fewerFilters : t.moreFilters(rarerInUse)}
        </Button>
        {Object.keys(values).length > 0 && (
          <Button size="small" variant="ghost" onClick={filters.clear}>
            {t.clearFilters}
          </Button>
        )}
      </div>
    </div>
  );
}
