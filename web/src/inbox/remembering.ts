import type { PrefixInput, RememberInput, RememberScope } from "../gql/graphql";
import { type Deed, verbOf } from "../ui";
import type { Request } from "./operations";

const hour = 3600;
const seconds = { once: 0, hour, day: 24 * hour, week: 7 * 24 * hour, month: 30 * 24 * hour };
const maxFolders = 4;

export interface Remembering {
  duration: keyof typeof seconds;
  scope: RememberScope;
  match: "exact" | "prefixes";
  /** What the person typed in each slot, in place of the narrowest suggestion. */
  typed: Record<number, string>;
  /** Those of `foldersOf` that the person chose. */
  folders: string[];
}

export const justOnce: Remembering = { duration: "once", scope: "CALLER", match: "exact", typed: {}, folders: [] };

type Part = Request["parts"][number];

export interface Slot extends PrefixInput {
  /** The part that it is for. */
  text: string;
  suggestions: string[];
  /** No prefix can allow it, though one can deny it. */
  held: boolean;
}

const isEffect = ({ effect, permissionType }: Part): boolean => Boolean(effect) && permissionType !== "COMMAND_LINE";
const askingParts = ({ parts }: Request): Part[] => parts.filter(({ result }) => result === "ASK_USER");
const prefixesOf = (part: Pick<Part, "suggestedPrefixes">): string[] =>
  part.suggestedPrefixes.map(({ prefix }) => prefix);

/**
 * One prefix for each different part that asks. An effect needs none, since it is remembered with its command.
 * The server suggests none for a part that it thinks risky.
 */
export function slotsOf(request: Request, { typed }: Remembering): Slot[] {
  const asking = askingParts(request).filter((part) => !isEffect(part));
  const slots = new Map<string, Slot>();
  for (const part of asking.length > 0 ? asking : [{ ...request, text: request.resource, effect: null }]) {
    const { permissionType, text, effect } = part;
    const suggestions = prefixesOf(part);
    const key = `${permissionType} ${suggestions[0] ?? text}`;
    const prefix = typed[slots.size] ?? suggestions[0] ?? "";
    if (!slots.has(key)) slots.set(key, { permissionType, prefix, text, suggestions, held: Boolean(effect) });
  }
  return [...slots.values()];
}

export const isFilled = ({ prefix }: Slot): boolean => prefix.trim() !== "";

/** What the server keeps with an allowed command's prefix. Of a fetch it keeps the whole host, its widest suggestion. */
export function keptEffectsOf(request: Request): Deed[] {
  return askingParts(request)
    .filter(isEffect)
    .flatMap((part) => {
      const [verb, prefixes] = [verbOf(part), prefixesOf(part)];
      if (verb === "runs the code in") return { verb, text: part.text };
      if (verb === "fetches") return prefixes.slice(-1).map((text) => ({ verb: "fetches anything from", text }));
      return prefixes.slice(0, 1).map((text) => ({ verb, text }));
    });
}

/** The first few folders that hold a file which a command was asked about. */
export function foldersOf(request: Request): string[] {
  const files = askingParts(request).filter((part) => isEffect(part) && part.permissionType === "FILE_ACCESS");
  return [...new Set(files.flatMap((part) => prefixesOf(part).slice(1)))].slice(0, maxFolders);
}

export function rememberInput(request: Request, remembering: Remembering): RememberInput | undefined {
  const { duration, scope, match, folders } = remembering;
  if (duration === "once") return undefined;
  const prefixes: PrefixInput[] = [
    ...slotsOf(request, remembering)
      .filter(isFilled)
      .map(({ permissionType, prefix }) => ({ permissionType, prefix })),
    ...folders.map((prefix) => ({ permissionType: "FILE_ACCESS" as const, prefix })),
  ];
  return {
    seconds: seconds[duration],
    scope,
    prefixes: match === "prefixes" && prefixes.length > 0 ? prefixes : undefined,
  };
}
