import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { useQuery } from "../api";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import { useViewer } from "../session/viewer";
import { IconButton, Notice, TextField } from "../ui";
import type { Miss } from "./answer";
import { Ending, isOverruled } from "./EndedRequest";
import { messages } from "./messages";
import { requestQuery } from "./operations";

interface Props {
  miss: Miss;
  onClose: () => void;
  children?: ReactNode;
}

export function MissNotice({ miss: { request, verdict, ended, typed }, onClose, children }: Props): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const viewer = useViewer();
  const frame = useRef<HTMLDivElement>(null);
  const [draft, setDraft] = useState(typed);

  // The field takes the focus before the next key comes, so that the rest of a sentence is never read as shortcuts.
  useLayoutEffect(() => {
    const field = frame.current?.querySelector("input");
    field?.focus({ preventScroll: true });
    field?.setSelectionRange(field.value.length, field.value.length);
    if (verdict || field) frame.current?.scrollIntoView({ block: "nearest" });
  }, [verdict]);

  const ownApproval = verdict === "APPROVED" && ended?.answeredByUserId === viewer.id;
  const headline = !ended ? t.endedMeanwhile : ownApproval && isOverruled(ended) ? t.overruled : t.tooLate;
  return (
    <div ref={frame} className="miss" onKeyDown={(event) => event.key === "Escape" && onClose()}>
      <Notice
        tone={verdict ? "danger" : "warning"}
        action={<IconButton size="small" icon={X} label={words.close} onClick={onClose} />}
      >
        <div className="stack tight">
          <p className="strong">{headline}</p>
          {children && <p>{children}</p>}
          <p>{ended ? <Ending request={ended} /> : <LatestEnding id={request.id} />}</p>
          {draft !== undefined && <TextField label={t.unsent} value={draft} onChange={setDraft} />}
        </div>
      </Notice>
    </div>
  );
}

function LatestEnding({ id }: { id: string }): ReactNode {
  const request = useQuery(requestQuery, { id }).data?.permissionRequest;
  return request && !request.open && <Ending request={request} />;
}
