import { useEffect, useRef } from "react";
import { ApiError, type Operation } from "./client";
import { type Action, useAction, useApi } from "./hooks";

/** After these, nobody knows whether the server did the work. */
const undecided = ["unreachable", "unavailable", "internal"];

export interface Creation<Data, Variables> extends Action<Data, Variables> {
  /** The server's time, held while a try is in doubt, so that an expiry made from it is the same in the retry. */
  now: () => number;
}

// crypto.randomUUID is missing on a page that is served over plain HTTP.
const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** A mutation that takes `$idempotencyKey`. Running it again after a lost answer makes nothing twice. */
export function useCreation<Data, Variables>(operation: Operation<Data, Variables>): Creation<Data, Variables> {
  const api = useApi();
  const attempt = useRef<{ key: string; at: number; inDoubt?: boolean }>(undefined);
  const current = (): NonNullable<typeof attempt.current> => (attempt.current ??= { key: newKey(), at: api.now() });

  // Someone who gives up and closes the form must see what it may have made.
  useEffect(() => () => void (attempt.current?.inDoubt && api.reloadViews()), [api]);

  const action = useAction(async (variables: Variables) => {
    const tried = current();
    try {
      const data = await api.mutate(operation, { ...variables, idempotencyKey: tried.key });
      attempt.current = undefined;
      return data;
    } catch (error) {
      const { code } = error as ApiError;
      if (undecided.includes(code)) tried.inDoubt = true;
      const madeWithOtherInput = tried.inDoubt && code === "conflict";
      if (madeWithOtherInput || !tried.inDoubt) attempt.current = undefined;
      if (!madeWithOtherInput) throw error;
      api.reloadViews();
      throw new ApiError("already_made", "An earlier try went through.");
    }
  });
  return { ...action, now: () => current().at };
}
