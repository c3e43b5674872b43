import { type ReactNode, useState } from "react";
import { useApi } from "../../api";
import { useMessages } from "../../i18n";
import { optionsOf, SelectField, TextField } from "../../ui";
import { type Filters, keyOf, type Values } from "../parts/filters";
import { isoTime, localInput, spanMs } from "../parts/time";
import { messages } from "./messages";

export type PeriodKey = "period" | "since" | "until";
type PeriodName = keyof typeof messages.en.periods;

export interface Period {
  since: string | undefined;
  until: string | undefined;
  /** Stands still between refreshes, so that paging reads one span. */
  now: number;
  refresh: () => void;
}

function nameOf(values: Values<PeriodKey>, usual: PeriodName): PeriodName {
  return keyOf(messages.en.periods, values.period) ?? usual;
}

export function usePeriod(values: Values<PeriodKey>, usual: PeriodName): Period {
  const api = useApi();
  const [now, setNow] = useState(() => api.now());
  const name = nameOf(values, usual);
  function refresh(): void {
    setNow(api.now());
    api.reloadViews();
  }
  if (name === "custom") return { since: isoTime(values.since), until: isoTime(values.until), now, refresh };
  return { since: name === "all" ? undefined : isoTime(now - spanMs[name]), until: undefined, now, refresh };
}

export function PeriodFields({
  filters: { values, set },
  usual,
}: {
  filters: Filters<PeriodKey>;
  usual: PeriodName;
}): ReactNode {
  const t = useMessages(messages);
  const name = nameOf(values, usual);
  const bound = (key: "since" | "until"): ReactNode => {
    const time = isoTime(values[key]);
    return (
      <TextField
        type="datetime-local"
        max="9999-12-31T23:59"
        label={t[key]}
        value={time ? localInput(time) : ""}
        onChange={(text) => set({ [key]: isoTime(text) })}
      />
    );
  };
  return (
    <>
      <SelectField
        label={t.period}
        options={optionsOf(t.periods)}
        value={name}
        onChange={(period) => set({ period, since: undefined, until: undefined })}
      />
      {name === "custom" && (
        <>
          {bound("since")}
          {bound("until")}
        </>
      )}
    </>
  );
}
