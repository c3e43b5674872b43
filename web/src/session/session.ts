import { Api } from "../api";
import type { CompanySignIn } from "./company";
import { type ConsoleConfig, demoToken, fetchConfig, redeemLink } from "./config";
import { viewerQuery } from "./viewer";

const tokenKey = "gatehouse.token";

export interface SessionState {
  config: ConsoleConfig;
  /** Set while someone is signed in. */
  api?: Api;
  /** Counts sign-ins, so that nothing on screen outlives its user. */
  epoch: number;
  /** Why the last sign-in failed or ended. */
  error?: Error;
}

/** Who is signed in to the console. Tabs share a pasted or linked token, and follow each other's changes. */
class Session {
  #state: SessionState | undefined;
  #company: CompanySignIn | undefined;
  #config: ConsoleConfig = {};
  readonly #listeners = new Set<() => void>();

  readonly state = (): SessionState | undefined => this.#state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  async start(): Promise<void> {
    addEventListener("storage", (event) => (event.key ?? tokenKey) === tokenKey && void this.#resume());
    addEventListener("hashchange", () => linkCode() && location.reload());
    try {
      this.#config = await fetchConfig();
      const { oidc, exchanges = false } = this.#config;
      if (oidc) this.#company = new (await import("./company")).CompanySignIn(oidc, exchanges);
      await this.#acceptArrival();
      await this.#resume();
    } catch (error) {
      await this.#resume(error as Error);
    }
  }

  /** Keeps the token only if the server takes it. */
  async signInWithToken(token: string): Promise<void> {
    await new Api({ url: location.origin, token: () => token }).query(viewerQuery, {});
    localStorage.setItem(tokenKey, token);
    await this.#resume();
  }

  async signInAsDemoUser(userId: string): Promise<void> {
    await this.signInWithToken(await demoToken(userId));
  }

  async signInWithCompany(): Promise<void> {
    await this.#company?.begin();
  }

  async signOut(error?: Error): Promise<void> {
    localStorage.removeItem(tokenKey);
    await this.#company?.forget();
    this.#publish(undefined, error);
  }

  /** Takes a one-time code out of the address, and so out of the history, before using it. */
  async #acceptArrival(): Promise<void> {
    const code = linkCode();
    const url = location.href;
    if (code) {
      history.replaceState(null, "", location.pathname + location.search);
      localStorage.setItem(tokenKey, await redeemLink(code));
    } else if (location.pathname === "/sign-in/callback") {
      history.replaceState(null, "", "/");
      if (this.#company) history.replaceState(null, "", await this.#company.finish(url));
    }
  }

  async #resume(error?: Error): Promise<void> {
    const stored = localStorage.getItem(tokenKey);
    if (!stored && !(await this.#company?.token(false))) return this.#publish(undefined, error);
    let asked = 0;
    const api: Api = new Api({
      url: location.origin,
      token: async () => stored ?? (await this.#company?.token(asked++ > 0)) ?? "",
      onUnauthenticated: (refusal) => this.#state?.api === api && void this.signOut(refusal),
    });
    this.#publish(api);
  }

  #publish(api: Api | undefined, error?: Error): void {
    this.#state = { config: this.#config, api, error, epoch: (this.#state?.epoch ?? 0) + 1 };
    this.#listeners.forEach((listener) => listener());
  }
}

function linkCode(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get("code");
}

export const session = new Session();
