import type { ReactNode } from "react";
import type { PrefixInput, RememberInput, RememberScope } from "../gql/graphql";
import { useMessages } from "../i18n";
import { useViewer } from "../session/viewer";
import { Button, optionsOf, revealed, SafeText, SelectField, TextField } from "../ui";
import { messages } from "./messages";
import type { Request } from "./operations";

const hour = 3600;
const seconds = { once: 0, hour, day: 24 * hour, week: 7 * 24 * hour, month: 30 * 24 * hour };

export interface Remembering {
  duration: keyof typeof seconds;
  scope: RememberScope;
  match: "exact" | "prefixes";
  /** What the person typed for each part that asks, in place of the narrowest suggestion. */
  typed: Record<number, string>;
}

export const justOnce: Remembering = { duration: "once", scope: "CALLER", match: "exact", typed: {} };

type Slot = PrefixInput & { suggestions: string[] };

/** One prefix for each part that asks. The server suggests none for a part that it thinks risky. */
function slotsOf(request: Request, { typed }: Remembering): Slot[] {
  const asking = request.parts.filter(({ result }) => result === "ASK_USER");
  return (asking.length > 0 ? asking : [request]).map(({ permissionType, suggestedPrefixes }, index) => {
    const suggestions = suggestedPrefixes.map(({ prefix }) => prefix);
    return { permissionType, suggestions, prefix: typed[index] ?? suggestions[0] ?? "" };
  });
}

export function rememberInput(request: Request, remembering: Remembering): RememberInput | undefined {
  const { duration, scope, match } = remembering;
  if (duration === "once") return undefined;
  const prefixes = slotsOf(request, remembering)
    .filter(({ prefix }) => match === "prefixes" && prefix.trim() !== "")
    .map(({ permissionType, prefix }) => ({ permissionType, prefix }));
  return { seconds: seconds[duration], scope, prefixes: prefixes.length > 0 ? prefixes : undefined };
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
        options={optionsOf(t.matches)}
        onChange={(match) => onChange({ ...value, match })}
      />
      {value.match === "prefixes" && (
        <div className="stack tight request-prefixes">
          {slotsOf(request, value).map(({ prefix, suggestions }, index) => {
            const type = (text: string): void => onChange({ ...value, typed: { ...value.typed, [index]: text } });
            return (
              <div key={index} className="stack tight">
                {/* A field can hide what is long or invisible, so then the prefix is also spelt out. */}
                <TextField
                  mono
                  label={t.prefix(index + 1)}
                  value={prefix}
                  onChange={type}
                  hint={(prefix.length > 30 || revealed(prefix) !== prefix) && <SafeText code text={prefix} />}
                />
                {suggestions.length > 1 && (
                  <div className="row">
                    {suggestions.map((suggestion) => (
                      <Button
                        key={suggestion}
                        size="small"
                        aria-pressed={suggestion === prefix}
                        onClick={() => type(suggestion)}
                      >
                        <SafeText code text={suggestion} limit={Infinity} />
                      </Button>
                    ))}
                  </div>
                )}
              </div>
            );
          })}
          <p className="hint">{t.prefixHint}</p>
        </div>
      )}
    </div>
  );
}
