import { History } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { useMutation } from "../api";
import type { RequestStatus } from "../gql/graphql";
import { useFormat, useMessages } from "../i18n";
import { useViewer } from "../session/viewer";
import {
  Arguments,
  Badge,
  Button,
  CodeBlock,
  FormDialog,
  FurtherActions,
  optionsOf,
  Reason,
  revealed,
  SafeText,
  SelectField,
  type Tone,
} from "../ui";
import { Approvals } from "./Approvals";
import { messages } from "./messages";
import { rememberMutation, type Request } from "./operations";
import { DurationField, ReachFields } from "./RememberFields";
import { justOnce, type Remembering, rememberInput } from "./remembering";
import { RequestDetails, RequestHeading } from "./RequestDetails";
import { approverNames, needsGroup, outcomeOf } from "./standing";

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
  const format = useFormat();
  const status = request.open ? "PENDING" : outcomeOf(request);
  const mayRemember = useViewer().role !== "AUDITOR" && status === "EXPIRED" && !needsGroup(request);
  return (
    <article className="card request" aria-labelledby={headingId}>
      <RequestHeading id={headingId} request={request}>
        <Badge tone={tones[status]}>{t.status[status]}</Badge>
      </RequestHeading>
      <CodeBlock text={request.resource} />
      <Arguments brief text={request.arguments} />
      <FurtherActions of={request} />
      {request.open && <Approvals request={request} />}
      {request.answeredByUserId && (
        <p className="hint">
          <Ending request={request} />
        </p>
      )}
      {request.repeatUntil && <p className="hint">{t.repeatUntil(format.dateTime(request.repeatUntil))}</p>}
      {mayRemember && <NextTime request={request} />}
    </article>
  );
}

/** Whether a person approved it, and the policy as it then stood refused. */
export function isOverruled({ status, answeredByUserId, decision }: Request): boolean {
  const byPerson = decision?.decidedBy === "USER" || decision?.decidedBy === "REMEMBERED";
  return status === "DENIED" && Boolean(answeredByUserId) && !byPerson;
}

/** How a request ended, and at whose word. */
export function Ending({ request }: { request: Request }): ReactNode {
  const t = useMessages(messages);
  const format = useFormat();
  const { answeredByUserId, answeredByName, approvals, comment, decision } = request;
  const status = outcomeOf(request);
  const answerer = answeredByName ?? answeredByUserId ?? "";
  if (decision && isOverruled(request)) {
    const reason = decision.reason.replace(`approved by ${answeredByUserId},`, () => `approved by ${answerer},`);
    return (
      <>
        {t.status[status]}: <Reason text={reason} />
      </>
    );
  }
  const approvers = status === "APPROVED" ? approverNames(approvals) : [];
  return (
    <>
      {t.status[status]} {answeredByUserId && t.answeredBy(revealed(format.list(approvers) || answerer))}
      {comment && <SafeText text={`: ${comment}`} />}
    </>
  );
}

function NextTime({ request }: { request: Request }): ReactNode {
  const t = useMessages(messages);
  const [open, setOpen] = useState(false);
  const [result, setResult] = useState<"ALLOWED" | "DENIED">("ALLOWED");
  const [kept, setKept] = useState<typeof result>();
  const [remembering, setRemembering] = useState<Remembering>({ ...justOnce, duration: "day" });
  const action = useMutation(rememberMutation);

  async function submit(): Promise<unknown> {
    const remember = rememberInput(request, remembering);
    const data = remember && (await action.run({ input: { id: request.id, result, remember } }));
    if (data) setKept(result);
    return data;
  }

  return (
    <div className="row">
      <Button size="small" icon={History} onClick={() => setOpen(true)}>
        {t.nextTime}
      </Button>
      {kept && (
        <>
          <Badge tone="success">{t.remembered}</Badge>
          <span className="hint">{t.rememberedAs[kept]}</span>
        </>
      )}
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
