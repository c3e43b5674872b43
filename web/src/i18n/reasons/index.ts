import { defineMessages } from "..";
import { chain } from "./chain";
import { deeds, verbs } from "./deeds";
import { doubts } from "./doubts";
import { requests } from "./requests";

/**
 * The server's English, and its Chinese. The first phrase that fits a whole text is used.
 * A {reason} or a {cause} is translated in turn, and a {deed} as what a command does. Any other {hole} stays as it is.
 */
type Phrases = Record<string, string>;

// An agent can write a path that fits the phrases in very many ways.
const maxSteps = 200;
const hole = /\{(\w+)\}/g;
// A name stops at a colon, where a person's comment begins.
const beforeColon = "(?:(?!: ).)+?";
const shapes: Record<string, string> = { count: "\\d+", name: beforeColon, names: beforeColon, group: beforeColon };

interface Phrase {
  pattern: RegExp;
  chinese: string;
}

function compile(phrases: Phrases): Phrase[] {
  return Object.entries(phrases).map(([english, chinese]) => {
    const escaped = english.replace(/[$()*+.?[\\\]^|]/g, "\\$&");
    const source = escaped.replace(hole, (_, name: string) => `(?<${name}>${shapes[name] ?? ".+?"})`);
    return { pattern: new RegExp(`^${source}$`, "s"), chinese };
  });
}

const withObjects = Object.entries(verbs)
  .sort(([a], [b]) => b.length - a.length)
  .map(([english, chinese]) => [`${english} {text}`, `${chinese} {text}`] as const);
const allDeeds = compile({ ...deeds, ...verbs, ...Object.fromEntries(withObjects) });
const allReasons = compile({ ...requests, ...chain, ...doubts, "it {deed}": "它{deed}" });
const allNames = compile({ "{name} and {names}": "{name}、{names}", "{name}": "{name}" });
const nested: Record<string, Phrase[]> = { reason: allReasons, cause: allReasons, deed: allDeeds, names: allNames };

/** Undefined unless all of it is known, since half a sentence in each language is worse than English. */
function translate(text: string, phrases: Phrase[], left = { steps: maxSteps }): string | undefined {
  if (left.steps-- <= 0) return undefined;
  for (const { pattern, chinese } of phrases) {
    const found = pattern.exec(text);
    if (!found) continue;
    const filled = new Map(
      Object.entries(found.groups ?? {}).map(([name, inner]) => [
        name,
        nested[name] ? translate(inner, nested[name], left) : inner,
      ]),
    );
    if (![...filled.values()].includes(undefined))
      return chinese.replace(hole, (_, name: string) => filled.get(name) ?? "");
  }
  return undefined;
}

/** The server gives its reasons in English, to agents and to the audit log too. */
export const reasons = defineMessages({
  en: { reason: (text: string) => text, deed: (text: string) => text },
  zh: { reason: (text) => translate(text, allReasons) ?? text, deed: (text) => translate(text, allDeeds) ?? text },
});
