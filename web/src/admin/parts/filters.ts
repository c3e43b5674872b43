import { useEffect, useState } from "react";
import { NavigationType, useLocation, useNavigationType, useSearchParams } from "react-router";

const typingPauseMs = 250;

/** The value, once it has stopped changing. It must be a primitive or keep its identity between renders. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), typingPauseMs);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

export type Values<Key extends string> = Partial<Record<Key, string>>;

export interface Filters<Key extends string> {
  /** What the fields show. */
  values: Values<Key>;
  /** What to ask the server for. */
  settled: Values<Key>;
  set: (changes: Values<Key>) => void;
  clear: () => void;
}

/** Fields that are mirrored in the address, so that a view can be linked to. */
export function useFilters<Key extends string>(): Filters<Key> {
  const [params, setParams] = useSearchParams();
  const { key } = useLocation();
  const navigation = useNavigationType();
  // The router updates a moment late, which would move the caret of a field that read from it.
  const [state, setState] = useState({ key, values: Object.fromEntries(params) });
  if (state.key !== key && navigation !== NavigationType.Replace) setState({ key, values: Object.fromEntries(params) });

  function replace(next: Record<string, string | undefined>): void {
    const values = Object.fromEntries(Object.entries(next).filter((entry): entry is [string, string] => !!entry[1]));
    setState({ key, values });
    setParams(values, { replace: true });
  }

  const values = state.values as Values<Key>;
  return {
    values,
    settled: useSettled(values),
    set: (changes) => replace({ ...values, ...changes }),
    clear: () => replace({}),
  };
}

/** The text if it is one of the table's keys: an address can hold anything. */
export function keyOf<Key extends string>(table: Record<Key, unknown>, text: string | undefined): Key | undefined {
  return text !== undefined && Object.hasOwn(table, text) ? (text as Key) : undefined;
}

export function linkTo(page: string, filters: Record<string, string>): string {
  return `/admin/${page}?${new URLSearchParams(filters).toString()}`;
}
