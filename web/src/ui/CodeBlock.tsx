import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import { IconButton } from "./Button";
import { SafeText } from "./SafeText";

export function CodeBlock({ text, copy }: { text: string; copy?: boolean }): ReactNode {
  const t = useMessages(common);
  const [outcome, setOutcome] = useState<{ text: string; copied: boolean }>();
  const copied = outcome?.text === text ? outcome.copied : undefined;

  async function write(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome({ text, copied: true });
    } catch {
      setOutcome({ text, copied: false });
    }
  }

  return (
    <div className="code-block">
      <div className="grow">
        <SafeText code text={text} />
        {copied === false && <p className="hint">{t.copyFailed}</p>}
      </div>
      {copy && (
        <IconButton
          size="small"
          icon={copied ? Check : Copy}
          label={copied ? t.copied : t.copy}
          onClick={() => void write()}
        />
      )}
    </div>
  );
}

const lineKinds: Record<string, string> = { "+": "diff-added", "-": "diff-removed", "@": "diff-hunk" };
const diffLimit = 200;

/** A unified diff. */
export function Diff({ text }: { text: string }): ReactNode {
  const t = useMessages(common);
  const [expanded, setExpanded] = useState(false);
  const lines = text.replace(/\n$/, "").split("\n");
  const fileHeader = /^--- .*\n\+\+\+ .*\n@@/.test(text) ? 2 : 0;
  const rest = lines.slice(diffLimit);
  return (
    <div className="diff">
      {(expanded ? lines : lines.slice(0, diffLimit)).map((line, index) => (
        <div key={index} className={index < fileHeader ? "muted" : lineKinds[line.charAt(0)]}>
          <SafeText code text={line} />
        </div>
      ))}
      {rest.length > 0 && (
        <button type="button" className="cut-marker" aria-expanded={expanded} onClick={() => setExpanded(!expanded)}>
          {expanded ? t.showLess : t.showAll(rest.join("\n").length)}
        </button>
      )}
    </div>
  );
}
