import { type Client, createClient } from "graphql-ws";
import { graphql } from "../gql";
import { type Api, ApiError, type Operation } from "./client";

const probe = graphql(`
  query Probe {
    viewer {
      id
    }
  }
`);

const pingMs = 10_000;
const pongMs = 10_000;
const longestPauseMs = 8000;

export interface Follower<Data, Variables> {
  /** Read at each attempt, so that it can carry a cursor. */
  variables: () => Variables;
  onData: (data: Data) => void;
  onUp: () => void;
  onDown: (error: Error) => void;
}

/** A socket that signs in with the current token, and closes itself when the server stops answering. */
function openSocket(api: Api, onConnected: () => void): Client {
  let silence: number | undefined;
  const socket = createClient({
    url: api.endpoint.replace(/^http/, "ws"),
    connectionParams: async () => ({ Authorization: `Bearer ${await api.tokens.fresh()}` }),
    connectionAckWaitTimeout: pongMs,
    retryAttempts: 0,
    keepAlive: pingMs,
    on: {
      connected: () => onConnected(),
      ping: (received) => received || (silence = setTimeout(() => socket.terminate(), pongMs)),
      pong: (received) => received && clearTimeout(silence),
      closed: () => clearTimeout(silence),
    },
  });
  return socket;
}

/** Subscribes until the signal aborts, and subscribes again whenever that ends, for whatever reason. */
export async function follow<Data, Variables>(
  api: Api,
  operation: Operation<Data, Variables>,
  follower: Follower<Data, NoInfer<Variables>>,
  signal: AbortSignal,
): Promise<void> {
  for (let failures = 0; !signal.aborted; failures++) {
    const began = Date.now();
    try {
      // Over HTTP a refused token is renewed, or ends the session, as for any other operation.
      await api.query(probe, {}, signal);
      await subscribeOnce(api, operation, follower, signal);
    } catch (error) {
      if (signal.aborted) return;
      follower.onDown(error instanceof ApiError ? error : new ApiError("unreachable", "The subscription ended."));
    }
    if (Date.now() - began > longestPauseMs) failures = 0;
    await pause(Math.min(longestPauseMs, 250 * 2 ** failures) * (0.5 + Math.random() / 2));
  }
}

async function subscribeOnce<Data, Variables>(
  api: Api,
  operation: Operation<Data, Variables>,
  follower: Follower<Data, Variables>,
  signal: AbortSignal,
): Promise<void> {
  const socket = openSocket(api, follower.onUp);
  const terminate = (): void => socket.terminate();
  const results = socket.iterate<Data>({ query: operation.toString(), variables: follower.variables() ?? {} });
  const stop = (): void => void results.return?.();
  signal.addEventListener("abort", stop);
  addEventListener("offline", terminate);
  try {
    for await (const { data, errors } of results) {
      const [error] = errors ?? [];
      if (error) throw new ApiError(String(error.extensions?.code), error.message);
      if (data && !signal.aborted) follower.onData(data);
    }
  } finally {
    signal.removeEventListener("abort", stop);
    removeEventListener("offline", terminate);
  }
}

/** Ends early when the device comes back online. */
function pause(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(end, ms);
    function end(): void {
      clearTimeout(timer);
      removeEventListener("online", end);
      resolve();
    }
    addEventListener("online", end);
  });
}
