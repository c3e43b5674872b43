import { type ReactNode, useState } from "react";
import { useMessages } from "../i18n";
import { CodeBlock, Dialog, Notice, optionsOf, revealed, Tabs } from "../ui";
import { callerMessages } from "./messages";

const clients = {
  "claude-code": "Claude Code",
  codex: "Codex",
  copilot: "Copilot CLI",
  gemini: "Gemini CLI",
  hermes: "Hermes",
  opencode: "opencode",
  curl: "curl",
  mcp: "MCP",
};

const curl = String.raw`curl "$GATEHOUSE_URL/graphql" \
  -H "Authorization: Bearer $GATEHOUSE_TOKEN" \
  -H "Content-Type: application/json" \
  -d '{"query": "mutation { permissionCheck(input: {permissionType: COMMAND_LINE, resource: \"git push\"}, waitSeconds: 60) { result reason } }"}'`;

export function CallerSetUp({
  name,
  token,
  onClose,
}: {
  name: string;
  token?: string;
  onClose: () => void;
}): ReactNode {
  const t = useMessages(callerMessages);
  const [client, setClient] = useState<keyof typeof clients>("claude-code");
  const secret = token ?? "YOUR_TOKEN";
  const environment = [t.environment, `export GATEHOUSE_URL='${location.origin}'\nexport GATEHOUSE_TOKEN='${secret}'`];
  const hook = [
    environment,
    [t.connect, `gatehouse connect ${client}`],
    [t.byCode, `gatehouse connect ${client} --url ${location.origin}`],
  ];
  const mcpServer = { type: "http", url: `${location.origin}/mcp`, headers: { Authorization: `Bearer ${secret}` } };
  const steps: Partial<Record<typeof client, string[][]>> = {
    curl: [environment, [t.curl, curl]],
    mcp: [[t.mcp, JSON.stringify({ mcpServers: { gatehouse: mcpServer } }, null, 2)]],
  };
  return (
    <Dialog wide title={t.setUpTitle(revealed(name))} onClose={onClose}>
      <Notice tone={token ? "warning" : "neutral"}>{token ? t.shownOnce : t.tokenLost}</Notice>
      {token && <CodeBlock copy text={token} />}
      <Tabs label={t.setUp} tabs={optionsOf(clients)} value={client} onChange={(next) => setClient(next)}>
        {(steps[client] ?? hook).map(([caption, text = ""]) => (
          <figure key={caption} className="stack tight">
            <figcaption className="hint">{caption}</figcaption>
            <CodeBlock copy text={text} />
          </figure>
        ))}
      </Tabs>
    </Dialog>
  );
}
