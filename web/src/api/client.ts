import type { DocumentTypeDecoration } from "@graphql-typed-document-node/core";
import { Client, type CombinedError, fetchExchange, type OperationResult } from "@urql/core";
import { authExchange } from "@urql/exchange-auth";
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

/** The GraphQL API. Nothing is cached: each mutation tells the views on screen to load again. */
export class Api {
  readonly endpoint: string;
  readonly tokens: Tokens;
  readonly #client: Client;
  readonly #options: ApiOptions;
  readonly #listeners = new Set<() => void>();
  #revision = 0;
  #clockOffsetMs = 0;

  constructor(options: ApiOptions) {
    const tokens = new Tokens(options.token);
    this.#options = options;
    this.tokens = tokens;
    this.endpoint = `${options.url.replace(/\/+$/, "")}/graphql`;
    this.#client = new Client({
      url: this.endpoint,
      preferGetMethod: false,
      fetchOptions: { headers: { accept: "application/graphql-response+json, application/json" } },
      fetch: async (input, init) => this.#readClock(await fetch(input, init)),
      exchanges: [
        authExchange((utilities) =>
          Promise.resolve({
            addAuthToOperation: (operation) =>
              utilities.appendHeaders(operation, { Authorization: `Bearer ${tokens.current}` }),
            willAuthError: () => tokens.stale,
            didAuthError: (error) => toApiError(error).code === "unauthenticated",
            refreshAuth: async () => void (await tokens.renew()),
          }),
        ),
        fetchExchange,
      ],
    });
  }

  /** Throws an ApiError. An aborted query never settles. */
  query<Data, Variables>(
    operation: Operation<Data, Variables>,
    variables: Variables,
    signal?: AbortSignal,
  ): Promise<Data> {
    return new Promise<OperationResult<Data>>((resolve) => {
      const subscription = this.#client.query<Data>(operation.toString(), variables ?? {}).subscribe((result) => {
        queueMicrotask(() => {
          subscription.unsubscribe();
          resolve(result);
        });
      });
      signal?.addEventListener("abort", () => subscription.unsubscribe());
    }).then((result) => this.#unwrap(result));
  }

  /** Throws an ApiError. */
  async mutate<Data, Variables>(operation: Operation<Data, Variables>, variables: Variables): Promise<Data> {
    const data = this.#unwrap(await this.#client.mutation<Data>(operation.toString(), variables ?? {}));
    this.reloadViews();
    return data;
  }

  reloadViews(): void {
    this.#revision++;
    this.#listeners.forEach((listener) => listener());
  }

  /** The server's time, so that a wrong clock on this device does not close a request early. */
  now(): number {
    return Date.now() + this.#clockOffsetMs;
  }

  readonly revision = (): number => this.#revision;

  readonly onRevision = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  #readClock(response: Response): Response {
    const offset = Date.parse(response.headers.get("date") ?? "") - Date.now();
    // The header counts whole seconds, so a small difference says nothing.
    this.#clockOffsetMs = Math.abs(offset) > 3000 ? offset : 0;
    return response;
  }

  #unwrap<Data>(result: OperationResult<Data>): Data {
    if (!result.error) return result.data as Data;
    const error = toApiError(result.error);
    if (error.code === "unauthenticated") this.#options.onUnauthenticated?.(error);
    throw error;
  }
}

function toApiError(error: CombinedError): ApiError {
  const first = error.graphQLErrors[0];
  if (first)
    return new ApiError(typeof first.extensions.code === "string" ? first.extensions.code : "internal", first.message);
  const status = (error.response as Response | undefined)?.status;
  return new ApiError(status === 401 ? "unauthenticated" : "unreachable", error.networkError?.message ?? error.message);
}
