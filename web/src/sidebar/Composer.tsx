import { ArrowUp, CircleStop } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import type { ContextKind, ContextRefInput } from "../gql/graphql";
import { useMessages } from "../i18n";
import { Button, SafeText, StillButton } from "../ui";
import { messages } from "./messages";

interface Props {
  contextRefs: ContextRefInput[];
  defaultKinds: ContextKind[];
  disabled: boolean;
  busy: boolean;
  /** The draft is kept unless this yields true. */
  onSend: (prompt: string, contextRefs: ContextRefInput[]) => Promise<boolean>;
  /** Set while a run is going. */
  onStop?: () => void;
}

const keyOf = ({ kind, ref }: ContextRefInput): string => `${kind}/${ref}`;

export function Composer({ contextRefs, defaultKinds, disabled, busy, onSend, onStop }: Props): ReactNode {
  const t = useMessages(messages);
  const [prompt, setPrompt] = useState("");
  const [ticks, setTicks] = useState<Record<string, boolean>>({});
  const attached = (context: ContextRefInput): boolean => ticks[keyOf(context)] ?? defaultKinds.includes(context.kind);
  const sendable = !disabled && !busy && !onStop && prompt.trim() !== "";

  async function send(): Promise<void> {
    if (sendable && (await onSend(prompt, contextRefs.filter(attached))))
      setPrompt((now) => (now === prompt ? "" : now));
  }

  function onKeyDown(event: KeyboardEvent): void {
    // While an input method composes, Enter picks a candidate. Safari says so only through the key code.
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    void send();
  }

  return (
    <div className="composer">
      <textarea
        aria-label={t.prompt}
        placeholder={t.promptPlaceholder}
        rows={2}
        value={prompt}
        onChange={(event) => setPrompt(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="composer-tools">
        <div className="grow row" role="group" aria-label={t.context}>
          {contextRefs.map((context) => (
            <label key={keyOf(context)} className="context-chip">
              <input
                type="checkbox"
                checked={attached(context)}
                onChange={(event) => setTicks({ ...ticks, [keyOf(context)]: event.target.checked })}
              />
              <span>
                <span className="muted">{t.contextKind[context.kind]}</span>{" "}
                <SafeText text={context.title ?? context.ref} limit={80} />
              </span>
            </label>
          ))}
        </div>
        {onStop ? (
          <StillButton size="small" icon={CircleStop} onClick={onStop}>
            {t.stop}
          </StillButton>
        ) : (
          <Button
            variant="primary"
            size="small"
            icon={ArrowUp}
            busy={busy}
            disabled={!sendable && !busy}
            onClick={() => void send()}
          >
            {t.send}
          </Button>
        )}
      </div>
    </div>
  );
}
