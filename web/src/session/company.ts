import { ErrorResponse, type User, UserManager } from "oidc-client-ts";
import { ApiError } from "../api";
import type { OidcConfig } from "./config";

/** Sign-in at the company's issuer, by authorization code with PKCE. Its tokens stay in this tab's sessionStorage. */
export class CompanySignIn {
  readonly #manager: UserManager;
  readonly #config: OidcConfig;
  #forgotten = false;

  constructor(config: OidcConfig, serverExchanges: boolean) {
    this.#config = config;
    this.#manager = new UserManager({
      authority: config.issuer,
      client_id: config.clientId,
      scope: config.scopes.join(" "),
      redirect_uri: `${location.origin}/sign-in/callback`,
      extraQueryParams: config.audience ? { audience: config.audience } : {},
      metadataSeed: serverExchanges ? { token_endpoint: `${location.origin}/console/token` } : {},
      automaticSilentRenew: false,
    });
  }

  begin(): Promise<void> {
    return this.#manager.signinRedirect({ state: location.pathname + location.search }).catch(inPlainWords);
  }

  /** Ends the sign-in that the issuer has redirected back from, and gives the path that it began at. */
  async finish(url: string): Promise<string> {
    const { state } = await this.#manager.signinRedirectCallback(url).catch(inPlainWords);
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
    const forApi = audience ? audience !== clientId : this.#rolesOnlyInAccessToken(user);
    return forApi ? user.access_token : (user.id_token ?? "");
  }

  // So it is with Keycloak, whose access token the server knows by its typ and azp.
  #rolesOnlyInAccessToken({ access_token, profile }: User): boolean {
    const { clientId, rolesClaim = "" } = this.#config;
    const hasRoles = (claims: object): boolean =>
      [rolesClaim, ...rolesClaim.split(".", 1)].some((name) => name in claims);
    const claims = claimsOf(access_token);
    return claims.typ === "Bearer" && claims.azp === clientId && hasRoles(claims) && !hasRoles(profile);
  }
}

/** Only the issuer's own refusal is fit to show. The library's errors go to the browser's log. */
function inPlainWords(error: Error): never {
  if (error instanceof ErrorResponse) throw error;
  console.error(error);
  throw new ApiError(/\bstate\b/i.test(error.message) ? "sign_in_stale" : "issuer_unreachable", error.message);
}

/** Empty for a token that is no JWT, as many access tokens are not. */
function claimsOf(token: string): Record<string, unknown> {
  try {
    const payload = (token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/");
    return { ...(JSON.parse(atob(payload)) as object) };
  } catch {
    return {};
  }
}
