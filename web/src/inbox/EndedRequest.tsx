import { History } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { useMutation } from "../api";
import type { RequestStatus } from "../gql/graphql";
import { useMessages } from "../i18n";
import { useViewer } from "../session/viewer";
import { Badge, Button, CodeBlock, FormDialog, optionsOf, revealed, SafeText, SelectField, type Tone } from "../ui";
import { messages } from "./messages";
import { rememberMutation, type Request } from "./operations";
import { DurationField, justOnce, ReachFields, type Remembering, rememberInput } from "./RememberFields";
import { RequestDetails, RequestHeading } from "./RequestDetails";

const tones: Record<RequestStatus, Tone> = {
  PENDING: "warning",
  APPROVED: "success",
  DENIED: "danger",
  EXPIRED: "neutral",
  CANCELLED: "neutral",
};

/** A request that the viewer can read but no longer answer. */
export function EndedRequest({ request }: { request: Request }): ReactNode {
  const t = useMessages(messages);
  const headingId = useId();
  const { answeredByUserId, comment, status } = request;
  const mayRemember = useViewer().role !== "AUDITOR" && status === "EXPIRED";
  return (
    <article className="card request" aria-labelledby={headingId}>
      <RequestHeading id={headingId} request={request}>
        <Badge tone={tones[status]}>{t.status[status]}</Badge>
      </RequestHeading>
      <CodeBlock text={request.resource} />
      {answeredByUserId && (
        <p className="hint">
          {t.status[status]} {t.answeredBy(revealed(answeredByUserId))}
          {comment && <SafeText text={`: ${comment}`} />}
        </p>
      )}
      {mayRemember && <NextTime request={request} />}
    </article>
  );
}

function NextTime({ request }: { request: Request }): ReactNode {
  const t = useMessages(messages);
  const [open, setOpen] = useState(false);
  const [result, setResult] = useState<"ALLOWED" | "DENIED">("ALLOWED");
  const [remembering, setRemembering] = useState<Remembering>({ ...justOnce, duration: "day" });
  const action = useMutation(rememberMutation);

  async function submit(): Promise<unknown> {
    const remember = rememberInput(request, remembering);
    return remember && action.run({ input: { id: request.id, result, remember } });
  }

  return (
    <div className="row">
      <Button size="small" icon={History} onClick={() => setOpen(true)}>
        {t.nextTime}
      </Button>
      {action.data && <Badge tone="success">{t.remembered}</Badge>}
      {open && (
        <FormDialog
          title={t.nextTime}
          submitLabel={t.remember}
          action={action}
          onSubmit={submit}
          onClose={() => setOpen(false)}
        >
          <p className="muted">{t.nextTimeHint}</p>
          <RequestDetails request={request} />
          <div className="columns">
            <SelectField
              label={t.answer}
              value={result}
              options={optionsOf(t.answers)}
              onChange={(next) => setResult(next)}
            />
            <DurationField value={remembering} onChange={setRemembering} />
          </div>
          <ReachFields request={request} value={remembering} onChange={setRemembering} />
        </FormDialog>
      )}
    </div>
  );
}
