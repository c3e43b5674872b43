import { Check, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { useMutation } from "../api";
import { useMessages } from "../i18n";
import { Button, ErrorNotice, TextField } from "../ui";
import { Countdown } from "./Countdown";
import { isShortcut } from "./keys";
import { messages } from "./messages";
import { approveMutation, denyMutation, type Request } from "./operations";
import { DurationField, justOnce, ReachFields, rememberInput } from "./RememberFields";
import { RequestDetails, RequestHeading } from "./RequestDetails";
import { useSettled } from "./settled";

interface Props {
  request: Request;
  /** Its place in its list. */
  position?: number;
  focused?: boolean;
  onAnswered?: (request: Request) => void;
}

export function RequestCard({ request, position = 0, focused, onAnswered }: Props): ReactNode {
  const t = useMessages(messages);
  const headingId = useId();
  const card = useRef<HTMLElement>(null);
  const settled = useSettled(card, position);
  const [comment, setComment] = useState("");
  const [remembering, setRemembering] = useState(justOnce);
  const approve = useMutation(approveMutation);
  const deny = useMutation(denyMutation);
  const ready = settled && !approve.busy && !deny.busy;

  useEffect(() => {
    if (focused) card.current?.focus();
  }, [focused]);

  async function answer(action: typeof approve): Promise<void> {
    if (!ready) return;
    [approve, deny].forEach((earlier) => earlier.reset());
    const input = {
      id: request.id,
      comment: comment.trim() || undefined,
      remember: rememberInput(request, remembering),
    };
    const data = await action.run({ input });
    if (data) onAnswered?.(data.answered);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.repeat) return;
    if (isShortcut(event.nativeEvent, "a")) void answer(approve);
    if (isShortcut(event.nativeEvent, "d")) void answer(deny);
  }

  return (
    <article ref={card} className="card request" tabIndex={0} aria-labelledby={headingId} onKeyDown={onKeyDown}>
      <RequestHeading id={headingId} request={request}>
        <Countdown until={request.expiresAt} />
      </RequestHeading>
      <RequestDetails request={request} />
      <div className="request-answer">
        <TextField
          hideLabel
          label={t.comment}
          placeholder={t.commentPlaceholder}
          value={comment}
          onChange={setComment}
        />
        <DurationField inline value={remembering} onChange={setRemembering} />
        {remembering.duration !== "once" && (
          <ReachFields request={request} value={remembering} onChange={setRemembering} />
        )}
        <div className="request-buttons">
          <Button
            icon={X}
            busy={deny.busy}
            aria-disabled={!ready}
            aria-keyshortcuts="D"
            onClick={() => void answer(deny)}
          >
            {t.deny}
          </Button>
          <Button
            variant="primary"
            icon={Check}
            busy={approve.busy}
            aria-disabled={!ready}
            aria-keyshortcuts="A"
            onClick={() => void answer(approve)}
          >
            {t.approve}
          </Button>
        </div>
      </div>
      <ErrorNotice error={approve.error ?? deny.error} />
    </article>
  );
}
