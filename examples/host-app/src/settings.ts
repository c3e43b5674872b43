function required(name: string): string {
  const value = process.env[name]?.trim();
  if (value) return value;
  console.error(`Set ${name}: README.md says to what.`);
  process.exit(1);
}

const optional = (name: string): string | undefined => process.env[name]?.trim() || undefined;

export const settings = {
  port: Number(optional("PORT") ?? 3000),
  storeFile: optional("NOTES_FILE") ?? "pages.json",
  gatehouseUrl: (optional("GATEHOUSE_URL") ?? "http://127.0.0.1:8080").replace(/\/+$/, ""),

  // For the sidebar: the app signs its users' tokens.
  jwtSecret: required("GATEHOUSE_JWT_SECRET"),
  jwtIssuer: optional("GATEHOUSE_JWT_ISSUER"),
  jwtAudience: optional("GATEHOUSE_JWT_AUDIENCE"),

  // For the tools: what an admin registered the app with.
  toolServerName: optional("NOTES_TOOL_SERVER") ?? "notes",
  bearerToken: required("NOTES_BEARER_TOKEN"),
};
