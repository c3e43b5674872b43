import { type ReactNode, useState } from "react";
import { useApi } from "../../api";
import { useMessages } from "../../i18n";
import { optionsOf, SelectField, TextField } from "../../ui";
import { messages } from "../messages";

const hour = 3_600_000;
export const spanMs = { hour, day: 24 * hour, week: 7 * 24 * hour, month: 30 * 24 * hour };

/** As a datetime-local input wants it. */
export function localInput(time: string | number): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function isoTime(time: string | number | undefined): string | undefined {
  return time === undefined ? undefined : (new Date(time).toJSON() ?? undefined);
}

export interface Duration {
  span: keyof typeof messages.en.durations;
  /** Kept exactly as it was saved, unless the person changes it. */
  until: string;
}

export function durationOf(expiresAt: string | null | undefined): Duration {
  return { span: expiresAt ? "until" : "forever", until: expiresAt ?? "" };
}

export function expiryOf({ span, until }: Duration, now: number): string | undefined {
  if (span === "forever") return undefined;
  return span === "until" ? until : isoTime(now + spanMs[span]);
}

export function DurationFields({
  value,
  onChange,
}: {
  value: Duration;
  onChange: (value: Duration) => void;
}): ReactNode {
  const t = useMessages(messages);
  const api = useApi();
  // An end that has passed can be kept, but not chosen.
  const [saved] = useState(value.until);
  return (
    <>
      <SelectField
        label={t.duration}
        options={optionsOf(t.durations)}
        value={value.span}
        onChange={(span) => onChange({ ...value, span })}
      />
      {value.span === "until" && (
        <TextField
          required
          type="datetime-local"
          min={saved && value.until === saved ? undefined : localInput(api.now())}
          max="9999-12-31T23:59"
          label={t.ends}
          value={value.until && localInput(value.until)}
          onChange={(text) => onChange({ ...value, until: isoTime(text) ?? "" })}
        />
      )}
    </>
  );
}
