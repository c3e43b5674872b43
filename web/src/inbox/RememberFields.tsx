import type { ReactNode } from "react";
import { useMessages } from "../i18n";
import { useViewer } from "../session/viewer";
import { Button, Checkbox, Deeds, optionsOf, revealed, SafeText, SelectField, TextField } from "../ui";
import { messages } from "./messages";
import type { Request } from "./operations";
import { foldersOf, isFilled, keptEffectsOf, type Remembering, type Slot, slotsOf } from "./remembering";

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
  const hasArguments = [request, ...request.also].some((action) => action.arguments);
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
        options={optionsOf(hasArguments ? t.functionMatches : t.matches)}
        onChange={(match) => onChange({ ...value, match })}
      />
      <div className="stack tight request-prefixes">
        {hasArguments && <p className="hint">{t.functionHints[value.match]}</p>}
        {value.match === "prefixes" ? (
          <Prefixes request={request} value={value} onChange={onChange} />
        ) : (
          request.permissionType === "COMMAND_LINE" && <p className="hint">{t.exactHint}</p>
        )}
      </div>
    </div>
  );
}

function Prefixes({ request, value, onChange }: Props & { request: Request }): ReactNode {
  const t = useMessages(messages);
  const slots = slotsOf(request, value);
  const commands = slots.filter(({ permissionType }) => permissionType === "COMMAND_LINE");
  const allowable = commands.filter((slot) => isFilled(slot) && !slot.held);
  const kept = allowable.length > 0 ? keptEffectsOf(request) : [];

  function choose(folder: string, chosen: boolean): void {
    const others = value.folders.filter((other) => other !== folder);
    onChange({ ...value, folders: chosen ? [...others, folder] : others });
  }

  return (
    <>
      {slots.map((slot, index) => (
        <PrefixField
          key={index}
          label={t.prefix(index + 1)}
          slot={slot}
          onChange={(text) => onChange({ ...value, typed: { ...value.typed, [index]: text } })}
        />
      ))}
      {kept.length > 0 && (
        <figure className="stack tight">
          {/* The server does not say which command an effect belongs to. */}
          <figcaption className="hint">
            {allowable.length === commands.length ? t.keptEffects : t.someKeptEffects}
          </figcaption>
          <Deeds deeds={kept} />
        </figure>
      )}
      {foldersOf(request).map((folder) => (
        <Checkbox
          key={folder}
          label={
            <>
              {t.wholeFolder} <SafeText code text={folder} limit={Infinity} />
            </>
          }
          hint={value.folders.includes(folder) && t.wholeFolderHint}
          checked={value.folders.includes(folder)}
          onChange={(chosen) => choose(folder, chosen)}
        />
      ))}
      <p className="hint">{t.prefixHint}</p>
    </>
  );
}

function PrefixField({
  label,
  slot,
  onChange,
}: {
  label: string;
  slot: Slot;
  onChange: (text: string) => void;
}): ReactNode {
  const t = useMessages(messages);
  const { prefix, suggestions, text, held } = slot;
  return (
    <div className="stack tight">
      {/* A field can hide what is long or invisible, so then the prefix is also spelt out. */}
      <TextField
        mono
        label={label}
        value={prefix}
        onChange={onChange}
        hint={(prefix.length > 30 || revealed(prefix) !== prefix) && <SafeText code text={prefix} />}
      />
      {suggestions.length === 0 && (
        <p className="hint">
          {held ? t.onlyExactly : t.noSuggestion} <SafeText code text={text} limit={100} />
        </p>
      )}
      {suggestions.length > 1 && (
        <div className="row">
          {suggestions.map((suggestion) => (
            <Button
              key={suggestion}
              size="small"
              aria-pressed={suggestion === prefix}
              onClick={() => onChange(suggestion)}
            >
              <SafeText code text={suggestion} limit={Infinity} />
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}
