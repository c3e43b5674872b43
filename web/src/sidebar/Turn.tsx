import { Check, CircleDashed, LoaderCircle, Paperclip, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMutation } from "../api";
import { useMessages } from "../i18n";
import { Ask } from "../inbox/Ask";
import { Button, ErrorNotice, Notice, SafeText, StillButton } from "../ui";
import { Markdown } from "./Markdown";
import { messages } from "./messages";
import { answerMutation, type Run, type RunEvent } from "./operations";
import { ReceiptCard } from "./ReceiptCard";
import { useProgress } from "./steps";

/** A prompt and what came of it. A run that had ended before it was opened shows its steps on request. */
export function Turn({ run }: { run: Run }): ReactNode {
  const t = useMessages(messages);
  const [following, setFollowing] = useState(!run.receipt);
  return (
    <div className="turn">
      <div className="prompt">
        <SafeText text={run.prompt} />
        {run.contextRefs.map(({ kind, ref, title }) => (
          <p key={`${kind}/${ref}`} className="prompt-context">
            <Paperclip /> <SafeText text={title ?? ref} limit={80} />
          </p>
        ))}
      </div>
      {following ? (
        <Steps run={run} />
      ) : (
        <>
          <Markdown text={run.output} />
          <Button variant="ghost" size="small" onClick={() => setFollowing(true)}>
            {t.steps}
          </Button>
        </>
      )}
      {run.receipt && <ReceiptCard receipt={run.receipt} />}
    </div>
  );
}

function Steps({ run }: { run: Run }): ReactNode {
  const t = useMessages(messages);
  const { steps, started, ended, offline } = useProgress(run.id);
  const asking = steps.some(
    ({ request, question }) => request?.viewerCanApprove === true || (question && !question.answeredOptionId),
  );
  return (
    <>
      {steps.map((step, index) => (
        <Step key={index} step={step} runId={run.id} ended={ended} />
      ))}
      {offline && <Notice tone="warning">{t.reconnecting}</Notice>}
      {!ended && !run.receipt && (
        <p className="step hint" role="status">
          <LoaderCircle className="spin" /> {asking ? t.waitingForYou : t.status[started ? "RUNNING" : "QUEUED"]}
        </p>
      )}
    </>
  );
}

const toolIcons = { PENDING: CircleDashed, RUNNING: LoaderCircle, COMPLETED: Check, FAILED: X };

function Step({ step, runId, ended }: { step: RunEvent; runId: string; ended: boolean }): ReactNode {
  const t = useMessages(messages);
  const { toolCall, request, question } = step;
  if (request) return <Ask request={request} ended={ended} />;
  if (question) return <Question question={question} runId={runId} ended={ended} />;
  if (toolCall) {
    const Icon = toolIcons[toolCall.status];
    return (
      <p className="step tool-call" data-status={toolCall.status}>
        <Icon className={toolCall.status === "RUNNING" && !ended ? "spin" : undefined} />
        <span className="grow">
          <SafeText code text={toolCall.title} limit={200} />
        </span>
        <span className="hint nowrap">{t.toolStatus[toolCall.status]}</span>
      </p>
    );
  }
  if (step.kind !== "THOUGHT") return <Markdown text={step.text ?? ""} />;
  return (
    <details className="hint">
      <summary>{t.thought}</summary>
      <SafeText text={step.text ?? ""} />
    </details>
  );
}

interface QuestionProps {
  question: NonNullable<RunEvent["question"]>;
  runId: string;
  ended: boolean;
}

function Question({ question, runId, ended }: QuestionProps): ReactNode {
  const t = useMessages(messages);
  const answer = useMutation(answerMutation);
  const { id: questionId, answeredOptionId } = question;
  return (
    <div className="card stack tight question" role="group" aria-label={t.question}>
      <p className="strong">
        <SafeText text={question.text} />
      </p>
      {question.options.map(({ id: optionId, label }) => (
        <StillButton
          key={optionId}
          icon={optionId === answeredOptionId ? Check : undefined}
          aria-pressed={optionId === answeredOptionId}
          disabled={ended || answer.busy || Boolean(answeredOptionId)}
          onClick={() => void answer.run({ runId, questionId, optionId })}
        >
          <SafeText text={label} limit={Infinity} />
        </StillButton>
      ))}
      <ErrorNotice error={answer.error} />
    </div>
  );
}
