import type { DocumentTypeDecoration } from "@graphql-typed-document-node/core";
import { notifyManager, type Query, QueryClient } from "@tanstack/react-query";
import { Tokens, type TokenSupplier } from "./tokens";

export type Operation<Data, Variables> = DocumentTypeDecoration<Data, Variables> & { toString(): string };

/** `code` is the server's `extensions.code`, or `unreachable` when no answer came. */
export class ApiError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export interface ApiOptions {
  /** The server's address, without /graphql. */
  url: string;
  token: TokenSupplier;
  /** Called when the server refuses even a renewed token. */
  onUnauthenticated?: (error: ApiError) => void;
}

interface Answer<Data> {
  data?: Data;
  errors?: { message: string; extensions?: { code?: string } }[];
}

// By default a view hears of a change one timer later, and until then takes presses as if it were up to date.
notifyManager.setScheduler((notify) => queueMicrotask(notify));

/** The GraphQL API, for one user. An answer is kept only while it is on screen, and each mutation loads it again. */
export class Api {
  readonly endpoint: string;
  readonly tokens: Tokens;
  /** Tells this site's other tabs that something has changed, and nothing more. */
  readonly otherTabs: BroadcastChannel | undefined;
  readonly views = new QueryClient({
    // A device that calls itself offline can still reach a server of its own.
    defaultOptions: { queries: { gcTime: 0, retry: false, networkMode: "always" } },
  });
  readonly #onUnauthenticated: ApiOptions["onUnauthenticated"];
  #clockOffsetMs = 0;

  constructor({ url, token, onUnauthenticated }: ApiOptions) {
    this.endpoint = `${url.replace(/\/+$/, "")}/graphql`;
    this.otherTabs = channelFor(this.endpoint);
    this.tokens = new Tokens(token);
    this.#onUnauthenticated = onUnauthenticated;
  }

  /** Throws an ApiError. A refused token is renewed once. */
  async query<Data, Variables>(
    operation: Operation<Data, Variables>,
    variables: Variables,
    signal?: AbortSignal,
  ): Promise<Data> {
    const body = JSON.stringify({ query: operation.toString(), variables });
    try {
      const token = await this.tokens.fresh();
      return await this.#post<Data>(body, token, signal).catch(async (error: unknown) => {
        if (!isRefusal(error)) throw error;
        return this.#post<Data>(body, await this.tokens.fresh(token), signal);
      });
    } catch (error) {
      if (isRefusal(error)) this.#onUnauthenticated?.(error);
      throw error instanceof ApiError ? error : new ApiError("unreachable", String(error));
    }
  }

  /** Throws an ApiError. */
  async mutate<Data, Variables>(operation: Operation<Data, Variables>, variables: Variables): Promise<Data> {
    const data = await this.query(operation, variables);
    this.reloadViews();
    this.otherTabs?.postMessage("changed");
    return data;
  }

  /** Those of the given operations, or else all. */
  reloadViews(...operations: object[]): void {
    const isMeant = ({ queryKey }: Query): boolean =>
      operations.length === 0 || operations.some((operation) => operation === queryKey[0]);
    // Invalidating leaves a first load running, and its answer may be from before the change.
    void this.views.cancelQueries({ predicate: (view) => isMeant(view) && view.state.data === undefined });
    void this.views.invalidateQueries({ predicate: isMeant });
  }

  /** The server's time, so that a wrong clock on this device does not close a request early. */
  now(): number {
    return Date.now() + this.#clockOffsetMs;
  }

  async #post<Data>(body: string, token: string, signal: AbortSignal | undefined): Promise<Data> {
    const headers = {
      accept: "application/graphql-response+json, application/json",
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
    };
    const response = await fetch(this.endpoint, { method: "POST", headers, body, signal });
    const offset = Date.parse(response.headers.get("date") ?? "") - Date.now();
    // The header counts whole seconds, so a small difference says nothing.
    this.#clockOffsetMs = Math.abs(offset) > 3000 ? offset : 0;

    const { data, errors } = (await response.json().catch(() => ({}))) as Answer<Data>;
    if (errors?.[0]) throw new ApiError(errors[0].extensions?.code ?? "internal", errors[0].message);
    if (!data)
      throw new ApiError(response.status === 401 ? "unauthenticated" : "unreachable", `HTTP ${response.status}`);
    return data;
  }
}

/** A browser that blocks a site's storage may refuse it a channel too. */
function channelFor(endpoint: string): BroadcastChannel | undefined {
  try {
    return new BroadcastChannel(`gatehouse ${endpoint}`);
  } catch {
    return undefined;
  }
}

function isRefusal(error: unknown): error is ApiError {
  return error instanceof ApiError && error.code === "unauthenticated";
}
