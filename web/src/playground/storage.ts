import type { Storage } from "@graphiql/toolkit";
import type { Api } from "../api";

const sessions = new WeakMap<Api, Map<string, string>>();

/** In memory, for one sign-in: GraphiQL's tabs and history hold whatever was typed, tokens included. */
export function storageFor(api: Api): Storage {
  const items = sessions.get(api) ?? new Map<string, string>();
  sessions.set(api, items);
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => void items.set(key, value),
    removeItem: (key) => void items.delete(key),
    clear: () => items.clear(),
    get length() {
      return items.size;
    },
  };
}
