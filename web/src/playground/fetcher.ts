import { createGraphiQLFetcher, type Fetcher } from "@graphiql/toolkit";
import { type Client, createClient } from "graphql-ws";
import type { Api } from "../api";

/**
 * Signs each operation as the viewer, unless the Headers pane names another token.
 * `close` ends its subscriptions, which GraphiQL leaves running when it is removed.
 */
export function fetcherFor(api: Api): { fetcher: Fetcher; close: () => void } {
  const sockets: Client[] = [];
  const fetcher: Fetcher = async (operation, options) => {
    const headers = new Headers(options?.headers);
    if (!headers.has("authorization")) headers.set("authorization", `Bearer ${await api.tokens.fresh()}`);
    // It connects only if the operation is a subscription.
    const wsClient = createClient({
      url: api.endpoint.replace(/^http/, "ws"),
      connectionParams: { Authorization: headers.get("authorization") },
    });
    sockets.push(wsClient);
    const send = createGraphiQLFetcher({ url: api.endpoint, enableIncrementalDelivery: false, wsClient });
    return send(operation, { ...options, headers: Object.fromEntries(headers) });
  };
  return { fetcher, close: () => sockets.splice(0).forEach((socket) => void socket.dispose()) };
}
