// Who is who, in both directions: the app tells Gatehouse who uses the sidebar, and Gatehouse tells the app who a call is for.
import { createRemoteJWKSet, jwtVerify, SignJWT } from "jose";
import { settings } from "./settings.js";

/** A short-lived token for the sidebar. The secret stays here: whoever has it can sign an admin's token. */
export function sidebarToken(user: { id: string; name: string }): Promise<string> {
  return new SignJWT({ name: user.name, iss: settings.jwtIssuer, aud: settings.jwtAudience })
    .setProtectedHeader({ alg: "HS256" })
    .setSubject(user.id)
    .setExpirationTime("5m")
    .sign(new TextEncoder().encode(settings.jwtSecret));
}

const keys = createRemoteJWKSet(new URL(`${settings.gatehouseUrl}/.well-known/jwks.json`));

/** The id of the user for whom Gatehouse allowed this call of this tool. It throws unless the assertion proves that. */
export async function assertedUser(request: Request | undefined, tool: string): Promise<string> {
  const assertion = request?.headers.get("Gatehouse-Assertion");
  if (!assertion) throw new Error("The call has no Gatehouse-Assertion header.");
  const { payload } = await jwtVerify(assertion, keys, {
    algorithms: ["ES256"],
    typ: "gatehouse-assertion+jwt",
    issuer: "gatehouse",
    audience: settings.toolServerName, // Otherwise another tool server could pass on one that it was sent.
    requiredClaims: ["exp"],
    clockTolerance: "5s",
  });
  if (!payload.sub || payload.tool !== tool) throw new Error("The assertion is for another call.");
  return payload.sub;
}
