import type { ReactNode } from "react";
import type { PrefixInput, RememberInput, RememberScope } from "../gql/graphql";
import { useMessages } from "../i18n";
import { useViewer } from "../session/viewer";
import { optionsOf, revealed, SelectField } from "../ui";
import { messages } from "./messages";
import type { Request } from "./operations";

const hour = 3600;
const seconds = { once: 0, hour, day: 24 * hour, week: 7 * 24 * hour, month: 30 * 24 * hour };

export interface Remembering {
  duration: keyof typeof seconds;
  scope: RememberScope;
  match: "exact" | "prefixes";
  /** For each part that asks, the index of the chosen prefix: the narrowest when unset, none when -1. */
  picks: Record<number, number>;
}

export const justOnce: Remembering = { duration: "once", scope: "CALLER", match: "exact", picks: {} };

function prefixChoices(request: Request): PrefixInput[][] {
  const byPart = request.parts.map((part) => part.suggestedPrefixes).filter((choices) => choices.length > 0);
  return byPart.length > 0 || request.suggestedPrefixes.length === 0 ? byPart : [request.suggestedPrefixes];
}

export function rememberInput(
  request: Request,
  { duration, scope, match, picks }: Remembering,
): RememberInput | undefined {
  if (duration === "once") return undefined;
  const prefixes = prefixChoices(request).flatMap((choices, part) => choices[picks[part] ?? 0] ?? []);
  return {
    seconds: seconds[duration],
    scope,
    prefixes: match === "prefixes" && prefixes.length > 0 ? prefixes : undefined,
  };
}

interface Props {
  value: Remembering;
  onChange: (value: Remembering) => void;
}

export function DurationField({ value, onChange, inline }: Props & { inline?: boolean }): ReactNode {
  const t = useMessages(messages);
  return (
    <SelectField
      label={t.remember}
      hideLabel={inline}
      value={value.duration}
      options={optionsOf(t.durations).filter((option) => inline ?? option.value !== "once")}
      onChange={(duration) => onChange({ ...value, duration })}
    />
  );
}

/** Whom a remembered answer holds for, and what it covers. */
export function ReachFields({ request, value, onChange }: Props & { request: Request }): ReactNode {
  const t = useMessages(messages);
  const viewer = useViewer();
  const own = request.caller.ownerUserId === viewer.id;
  const offered = { CONVERSATION: Boolean(request.conversationId), CALLER: true, USER: own || viewer.role === "ADMIN" };
  const choices = prefixChoices(request);
  return (
    <div className="columns">
      <SelectField
        label={t.scope}
        value={value.scope}
        options={optionsOf(own ? t.scopes : { ...t.scopes, USER: t.scopeOfOwner }).filter(
          (scope) => offered[scope.value],
        )}
        onChange={(scope) => onChange({ ...value, scope })}
      />
      <SelectField
        label={t.match}
        value={value.match}
        disabled={choices.length === 0}
        options={optionsOf(t.matches)}
        onChange={(match) => onChange({ ...value, match })}
      />
      {value.match === "prefixes" &&
        choices.map((prefixes, part) => {
          const pick = value.picks[part] ?? 0;
          const chosen = revealed(prefixes[pick]?.prefix ?? "");
          return (
            <SelectField
              key={part}
              label={t.prefix(part + 1)}
              value={String(pick)}
              // A select cuts long text short.
              hint={chosen.length > 20 && <span className="safe-text safe-code">{chosen}</span>}
              options={[
                ...prefixes.map(({ prefix }, index) => ({ value: String(index), label: revealed(prefix) })),
                ...(choices.length > 1 ? [{ value: "-1", label: t.noPrefix }] : []),
              ]}
              onChange={(index) => onChange({ ...value, picks: { ...value.picks, [part]: Number(index) } })}
            />
          );
        })}
    </div>
  );
}
