import { Ban, Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { useMessages } from "../i18n";
import { Notice, Reason, SafeText, StillButton } from "../ui";
import { messages } from "./messages";
import type { Receipt, RunNotice } from "./operations";

export function Refusal({ notice: { title, reason, comment } }: { notice: RunNotice }): ReactNode {
  const t = useMessages(messages);
  return (
    <Notice tone="warning" icon={Ban}>
      <p className="strong">
        {t.refused} {title && <SafeText code text={title} limit={200} />}
      </p>
      {reason && (
        <p>
          <Reason text={reason} />
        </p>
      )}
      {comment && !reason?.includes(comment) && (
        <p>
          <SafeText text={t.comment(comment)} />
        </p>
      )}
    </Notice>
  );
}

export function ToolsLeftOut({ notice: { reason } }: { notice: RunNotice }): ReactNode {
  const t = useMessages(messages);
  return (
    <Notice tone="warning">
      <p className="strong">{t.toolsLeftOut}</p>
      <p>
        <SafeText text={reason ?? ""} />
      </p>
    </Notice>
  );
}

/** Why a run that is still going says nothing. */
export function ModelTrouble({ notice: { kind, reason, seconds } }: { notice: RunNotice }): ReactNode {
  const t = useMessages(messages);
  return (
    <Notice tone="warning" icon={Hourglass}>
      <p>{kind === "MODEL_SILENT" ? t.modelSilent(seconds ?? 0) : t.modelRetrying}</p>
      {reason && (
        <p>
          <SafeText text={reason} limit={300} />
        </p>
      )}
    </Notice>
  );
}

/** Says so if the reply stopped before it was done. */
export function CutOff({ receipt, onContinue }: { receipt: Receipt; onContinue?: () => void }): ReactNode {
  const t = useMessages(messages);
  const [, words] = Object.entries(t.stopReasons).find(([reason]) => reason === receipt.stopReason) ?? [];
  if (!words) return null;
  const action = onContinue && (
    <StillButton size="small" onClick={onContinue}>
      {t.continue}
    </StillButton>
  );
  return (
    <Notice tone="warning" action={action}>
      {words}
    </Notice>
  );
}
