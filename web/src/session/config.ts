import { ApiError } from "../api";

export interface OidcConfig {
  issuer: string;
  clientId: string;
  scopes: string[];
  audience?: string;
  rolesClaim?: string;
}

export interface DemoUser {
  id: string;
  name: string;
  admin: boolean;
}

/** The ways of signing in that this server offers beside a pasted token. */
export interface ConsoleConfig {
  oidc?: OidcConfig;
  /** The server has the client's secret, and so takes the place of the issuer's token endpoint. */
  exchanges?: boolean;
  demoUsers?: DemoUser[];
}

async function call<Answer>(path: string, body?: object): Promise<Answer> {
  const post = body && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  let response: Response;
  let answer: Answer & { error: { code: string; message: string } };
  try {
    response = await fetch(`/console/${path}`, post);
    answer = (await response.json()) as typeof answer;
  } catch (error) {
    throw new ApiError("unreachable", String(error));
  }
  if (!response.ok) throw new ApiError(answer.error.code, answer.error.message);
  return answer;
}

export function fetchConfig(): Promise<ConsoleConfig> {
  return call("config");
}

export async function redeemLink(code: string): Promise<string> {
  return (await call<{ token: string }>("link", { code })).token;
}

export async function demoToken(userId: string): Promise<string> {
  return (await call<{ token: string }>("demo", { userId })).token;
}
