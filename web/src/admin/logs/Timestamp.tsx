import { type ReactNode, useContext } from "react";
import { LanguageContext, languageTags } from "../../i18n";

/** To the second, since a log is read for the order of things. */
export function Timestamp({ time, full }: { time: string; full?: boolean }): ReactNode {
  const tag = languageTags[useContext(LanguageContext)];
  const date = new Date(time);
  if (full) return <time dateTime={time}>{date.toLocaleString(tag, { dateStyle: "medium", timeStyle: "long" })}</time>;
  return (
    <time dateTime={time} className="timestamp">
      <span>{date.toLocaleTimeString(tag)}</span>{" "}
      <span className="hint">{date.toLocaleDateString(tag, { dateStyle: "medium" })}</span>
    </time>
  );
}
