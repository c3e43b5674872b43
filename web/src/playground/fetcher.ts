import { createGraphiQLFetcher, type Fetcher, isAsyncIterable, type Observable } from "@graphiql/toolkit";
import type { ExecutionResult } from "graphql";
import { type Client, createClient } from "graphql-ws";
import type { Api } from "../api";

interface Observer {
  next: (result: ExecutionResult) => void;
  complete: () => void;
}

/**
 * Signs each operation as the viewer, unless the Headers pane names another token.
 * `close` ends its subscriptions, which GraphiQL leaves running when it is removed.
 */
export function fetcherFor(api: Api, unreachable: string): { fetcher: Fetcher; close: () => void } {
  const sockets = new Set<Client>();

  // An observable, since GraphiQL cannot stop a promise, and takes one more result from an iterator that it has stopped.
  const fetcher: Fetcher = (operation, options) => {
    const headers = new Headers(options?.headers);
    let message = unreachable;
    // It connects only if the operation is a subscription.
    const wsClient = createClient({
      url: api.endpoint.replace(/^http/, "ws"),
      connectionParams: () => ({ Authorization: headers.get("authorization") }),
      on: { closed: (event) => (message = (event as CloseEvent).reason || unreachable) },
    });
    const send = createGraphiQLFetcher({ url: api.endpoint, enableIncrementalDelivery: false, wsClient });

    async function relay(show: (result: object) => void): Promise<void> {
      if (!headers.has("authorization")) headers.set("authorization", `Bearer ${await api.tokens.fresh()}`);
      if (!sockets.has(wsClient)) return;
      const answer = await send(operation, { ...options, headers: Object.fromEntries(headers) });
      if (!isAsyncIterable(answer)) return show(answer);
      for await (const result of answer) show(result);
    }

    function subscribe({ next, complete }: Observer): { unsubscribe: () => void } {
      const show = (result: object): void => void (sockets.has(wsClient) && next(result));
      sockets.add(wsClient);
      // A list holds the server's errors. Anything else is the browser's, and unfit to show.
      void relay(show)
        .catch((failure: unknown) => show({ errors: Array.isArray(failure) ? failure : [{ message }] }))
        .then(() => end(wsClient) && complete());
      return { unsubscribe: () => void end(wsClient) };
    }
    // GraphiQL uses only this one of the type's three forms.
    return { subscribe } as unknown as Observable<ExecutionResult>;
  };

  /** False if it had ended already. */
  function end(socket: Client): boolean {
    if (!sockets.delete(socket)) return false;
    void Promise.resolve(socket.dispose()).catch(() => undefined); // One that never connected has nothing to close.
    return true;
  }

  return { fetcher, close: () => sockets.forEach(end) };
}
