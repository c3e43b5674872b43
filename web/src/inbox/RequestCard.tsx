import { Check, X } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useId, useLayoutEffect, useRef, useState } from "react";
import { useMessages } from "../i18n";
import { useViewer } from "../session/viewer";
import { Button, ErrorNotice, isInView, TextField, useStillness } from "../ui";
import { type Outcomes, useAnswer, type Verdict } from "./answer";
import { Approvals, WhyNotApprove } from "./Approvals";
import { Countdown } from "./Countdown";
import { isShortcut, takesTyping } from "./keys";
import { messages } from "./messages";
import type { Request } from "./operations";
import { DurationField, ReachFields } from "./RememberFields";
import { justOnce, rememberInput } from "./remembering";
import { RequestDetails, RequestHeading } from "./RequestDetails";
import { closesAt, hasApproved, needsGroup } from "./standing";

interface Props extends Outcomes {
  request: Request;
  onChosen?: () => void;
}

export function RequestCard({ request, onChosen, onEnded, onMissed }: Props): ReactNode {
  const t = useMessages(messages);
  const headingId = useId();
  const card = useRef<HTMLElement>(null);
  const { still, isStill, isScrolling } = useStillness(card);
  const [comment, setComment] = useState("");
  const [remembering, setRemembering] = useState(justOnce);
  const { send, sending, error } = useAnswer(request, { onEnded, onMissed });
  const ready = still && !sending;
  const may: Record<Verdict, boolean> = { APPROVED: request.viewerCanApprove, DENIED: request.viewerCanDeny };
  const mayRemember = request.viewerCanApprove && request.canRemember;
  const approved = hasApproved(request, useViewer()) && !may.APPROVED;

  // A card that ends under someone's hands says so, and hands on their typing.
  const onRemoved = useRef<(element: HTMLElement) => void>(undefined);
  useLayoutEffect(() => {
    onRemoved.current = (element) => {
      const { activeElement } = element.getRootNode() as Document | ShadowRoot;
      if (sending || !element.contains(activeElement)) return;
      const typed = takesTyping(activeElement) ? comment : undefined;
      if (may.APPROVED || typed !== undefined) onMissed({ request, typed });
    };
  });
  useLayoutEffect(() => {
    const element = card.current;
    return () => void (element && onRemoved.current?.(element));
  }, []);

  function answer(verdict: Verdict): void {
    if (sending || !may[verdict] || !isStill()) return;
    const remember = mayRemember ? rememberInput(request, remembering) : undefined;
    void send(verdict, { comment: comment.trim() || undefined, remember });
  }

  /** A key also reaches what is off screen. Then it only brings that back. */
  function answerIfSeen(verdict: Verdict, shown: Element | null | undefined): void {
    if (shown && isInView(shown)) answer(verdict);
    else shown?.scrollIntoView();
  }

  function onPress(event: MouseEvent, verdict: Verdict): void {
    const byKey = event.detail === 0;
    if (byKey) answerIfSeen(verdict, event.currentTarget);
    else answer(verdict);
  }

  function onKeyDown({ nativeEvent, repeat }: KeyboardEvent): void {
    const verdict = isShortcut(nativeEvent, "a") ? "APPROVED" : isShortcut(nativeEvent, "d") ? "DENIED" : undefined;
    if (verdict && !repeat && !isScrolling()) answerIfSeen(verdict, card.current?.querySelector(".code-block"));
  }

  return (
    <article
      ref={card}
      className="card request"
      data-awaited={(may.APPROVED && request.status === "PENDING") || undefined}
      tabIndex={0}
      aria-labelledby={headingId}
      onFocus={onChosen}
      onKeyDown={onKeyDown}
    >
      <RequestHeading id={headingId} request={request}>
        <Countdown until={request.status === "PENDING" ? request.expiresAt : closesAt(request)} />
      </RequestHeading>
      <RequestDetails request={request} />
      <Approvals request={request} />
      <div className="request-answer" hidden={!may.APPROVED && !may.DENIED}>
        <TextField
          hideLabel
          label={t.comment}
          placeholder={t.commentPlaceholder}
          value={comment}
          onChange={setComment}
        />
        {mayRemember && <DurationField inline value={remembering} onChange={setRemembering} />}
        {mayRemember && remembering.duration !== "once" && (
          <ReachFields request={request} value={remembering} onChange={setRemembering} />
        )}
        <div className="request-buttons">
          <Button
            icon={X}
            busy={sending === "DENIED"}
            aria-disabled={!ready}
            aria-keyshortcuts="D"
            onClick={(event) => onPress(event, "DENIED")}
          >
            {t.deny}
          </Button>
          {/* It stays after an approval, or Deny would slide under the second half of a double click. */}
          {(may.APPROVED || approved) && (
            <Button
              variant={approved ? "secondary" : "primary"}
              icon={Check}
              busy={sending === "APPROVED"}
              aria-disabled={!ready || approved}
              aria-keyshortcuts="A"
              onClick={(event) => onPress(event, "APPROVED")}
            >
              {approved ? t.status.APPROVED : t.approve}
            </Button>
          )}
        </div>
      </div>
      {mayRemember && needsGroup(request) && remembering.duration !== "once" && (
        <p className="hint">{t.rememberedIfAll}</p>
      )}
      <WhyNotApprove request={request} />
      <ErrorNotice error={error} />
    </article>
  );
}
