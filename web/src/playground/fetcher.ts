import { createGraphiQLFetcher, type Fetcher } from "@graphiql/toolkit";
import { createClient } from "graphql-ws";
import type { Api } from "../api";

/** Signs each operation as the viewer, unless the Headers pane names another token. */
export function fetcherFor(api: Api): Fetcher {
  return async (operation, options) => {
    const headers = new Headers(options?.headers);
    if (!headers.has("authorization")) headers.set("authorization", `Bearer ${await api.tokens.fresh()}`);
    const send = createGraphiQLFetcher({
      url: api.endpoint,
      enableIncrementalDelivery: false,
      // It connects only if the operation is a subscription.
      wsClient: createClient({
        url: api.endpoint.replace(/^http/, "ws"),
        connectionParams: { Authorization: headers.get("authorization") },
      }),
    });
    return send(operation, { ...options, headers: Object.fromEntries(headers) });
  };
}
