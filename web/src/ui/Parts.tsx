import type { ReactNode } from "react";
import type { PermissionResult, RequestPart } from "../gql/graphql";
import { useMessages } from "../i18n";
import { effects } from "../i18n/effects";
import { reasons } from "../i18n/reasons";
import { ResultBadge, resultTones } from "./Badge";
import { SafeText } from "./SafeText";

export type Part = Pick<RequestPart, "permissionType" | "text" | "access" | "effect" | "result">;

/** What a part does to its text, in the server's English. Its access cannot tell: running a folder's code has WRITE. */
export function verbOf({ permissionType, text, access, effect }: Part): string {
  if (effect)
    return permissionType !== "COMMAND_LINE" && effect.endsWith(` ${text}`)
      ? effect.slice(0, -text.length - 1)
      : effect;
  switch (permissionType) {
    case "COMMAND_LINE":
      return "runs";
    case "FUNCTION":
      return "calls";
    case "NETWORK_ACCESS":
      return "reaches";
    default:
      return access === "READ" ? "reads" : access === "WRITE" ? "writes" : "reads and writes";
  }
}

export function Verb({ of }: { of: string }): ReactNode {
  const words = useMessages(reasons).deed(of);
  return <SafeText text={words.charAt(0).toUpperCase() + words.slice(1)} />;
}

export interface Deed {
  verb: string;
  text: string;
}

/** One row for each verb, with all that it is done to. */
export function Deeds({ deeds, label }: { deeds: Deed[]; label?: string }): ReactNode {
  const rows = new Map<string, Set<string>>();
  for (const { verb, text } of deeds) rows.set(verb, (rows.get(verb) ?? new Set<string>()).add(text));
  return (
    <ul className="plain-list deeds" aria-label={label}>
      {[...rows].map(([verb, texts]) => (
        <li key={verb}>
          <span className="deed-verb">
            <Verb of={verb} />
          </span>{" "}
          <div>
            {[...texts].map((text) => (
              <div key={text}>
                <SafeText code text={text} />
              </div>
            ))}
          </div>
        </li>
      ))}
    </ul>
  );
}

const objections: PermissionResult[] = ["DENIED", "ASK_USER"];

/** What a request does. Whatever is denied or asks is always in sight, and what is allowed is folded behind it. */
export function Parts({ parts }: { parts: Part[] }): ReactNode {
  const t = useMessages(effects);
  const deedsThatAre = (result: PermissionResult): Deed[] =>
    parts
      .filter((part) => (part.result ?? "ASK_USER") === result)
      .sort((a, b) => Number(!a.effect) - Number(!b.effect))
      .map((part) => ({ verb: verbOf(part), text: part.text }));
  const allowed = deedsThatAre("ALLOWED");
  if (parts.length === 0) return null;
  return (
    <div className="stack tight">
      {objections.map((result) => {
        const deeds = deedsThatAre(result);
        return (
          deeds.length > 0 && (
            <div key={result} className={`objection tone-${resultTones[result]}`}>
              <Deeds deeds={deeds} label={t.lists[result]} />
              <ResultBadge result={result} />
            </div>
          )
        );
      })}
      {allowed.length > 0 && (
        <details className="allowed-parts" open={allowed.length === parts.length}>
          <summary className="hint">
            {t.allowed(new Set(allowed.map(({ verb, text }) => `${verb} ${text}`)).size)}
          </summary>
          <Deeds deeds={allowed} label={t.lists.ALLOWED} />
        </details>
      )}
    </div>
  );
}
