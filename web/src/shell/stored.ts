import { useSyncExternalStore } from "react";

const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  addEventListener("storage", listener);
  return () => {
    listeners.delete(listener);
    removeEventListener("storage", listener);
  };
}

/** A choice that belongs to this browser rather than to the user's account. */
export function useStored(name: string): [string | null, (value: string) => void] {
  const key = `gatehouse.${name}`;
  function store(value: string): void {
    localStorage.setItem(key, value);
    listeners.forEach((listener) => listener());
  }
  return [useSyncExternalStore(subscribe, () => localStorage.getItem(key)), store];
}
