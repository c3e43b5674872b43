import { type User, UserManager } from "oidc-client-ts";
import type { OidcConfig } from "./config";

/** Sign-in at the company's issuer, by authorization code with PKCE. Its tokens stay in this tab's sessionStorage. */
export class CompanySignIn {
  readonly #manager: UserManager;
  readonly #config: OidcConfig;
  #forgotten = false;

  constructor(config: OidcConfig) {
    this.#config = config;
    this.#manager = new UserManager({
      authority: config.issuer,
      client_id: config.clientId,
      scope: config.scopes.join(" "),
      redirect_uri: `${location.origin}/sign-in/callback`,
      extraQueryParams: config.audience ? { audience: config.audience } : {},
      automaticSilentRenew: false,
    });
  }

  begin(): Promise<void> {
    return this.#manager.signinRedirect({ state: location.pathname + location.search });
  }

  /** Ends the sign-in that the issuer has redirected back from, and gives the path that it began at. */
  async finish(url: string): Promise<string> {
    const { state } = await this.#manager.signinRedirectCallback(url);
    return typeof state === "string" && /^\/(?![/\\])/.test(state) ? state : "/";
  }

  /** Empty when nobody is signed in. A token that cannot be renewed is left for the server to refuse. */
  async token(renew: boolean): Promise<string> {
    let user = await this.#manager.getUser();
    if (user?.refresh_token && renew) user = await this.#manager.signinSilent().catch(() => user);
    // A renewal that was under way at sign-out has just stored its tokens again.
    if (this.#forgotten) return this.forget().then(() => "");
    return user ? this.#tokenOf(user) : "";
  }

  /** Holds until the page is loaded again, as it is by every sign-in at the issuer. */
  forget(): Promise<void> {
    this.#forgotten = true;
    return this.#manager.removeUser();
  }

  // An ID token's audience is the client, so only an access token can name an API of its own.
  #tokenOf(user: User): string {
    const { audience, clientId } = this.#config;
    return audience && audience !== clientId ? user.access_token : (user.id_token ?? "");
  }
}
