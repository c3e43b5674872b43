import { Check, CircleDashed, LoaderCircle, Paperclip, X } from "lucide-react";
import { type ReactNode, type RefObject, useEffect, useRef, useState } from "react";
import { useApi, useMutation } from "../api";
import { useMessages } from "../i18n";
import { Ask } from "../inbox/Ask";
import { ErrorNotice, Notice, SafeText, StillButton } from "../ui";
import { Markdown } from "./Markdown";
import { messages } from "./messages";
import { CutOff, ModelTrouble, Refusal, ToolsLeftOut } from "./notices";
import { answerMutation, type Run, type RunEvent } from "./operations";
import { ReceiptCard } from "./ReceiptCard";
import { useProgress } from "./steps";

/** Whether the element has been on screen. */
function useSeen(element: RefObject<HTMLElement | null>): boolean {
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    if (seen || !element.current) return;
    const observer = new IntersectionObserver((entries) => setSeen(entries.some((entry) => entry.isIntersecting)));
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [element, seen]);
  return seen;
}

/** A prompt and what came of it. A run that had ended shows its reply alone until it is seen and its steps are read. */
export function Turn({ run, onContinue }: { run: Run; onContinue?: () => void }): ReactNode {
  const t = useMessages(messages);
  const api = useApi();
  const frame = useRef<HTMLDivElement>(null);
  const [live] = useState(!run.receipt);
  const seen = useSeen(frame);
  const { steps, started, ended, offline, trouble } = useProgress(run.id, live || seen);
  const going = !ended && !run.receipt;
  const asking = steps.some(
    ({ request, question }) => request?.viewerCanApprove === true || (question && !question.answeredOptionId),
  );

  useEffect(() => {
    if (live && ended) api.reloadViews();
  }, [api, live, ended]);

  return (
    <div ref={frame} className="turn">
      <div className="prompt">
        <SafeText text={run.prompt} />
        {run.contextRefs.map(({ kind, ref, title }) => (
          <p key={`${kind}/${ref}`} className="prompt-context">
            <Paperclip /> <SafeText text={title ?? ref} limit={80} />
          </p>
        ))}
      </div>
      {live || ended ? (
        steps.map((step, index) => (
          <Step
            key={index}
            step={step}
            runId={run.id}
            ended={ended}
            asks={steps[index + 1]?.request?.status === "PENDING"}
          />
        ))
      ) : (
        <Markdown text={run.output} />
      )}
      {going && offline && <Notice tone="warning">{t.reconnecting}</Notice>}
      {going && trouble && <ModelTrouble notice={trouble} />}
      {going && (
        <p className="step hint" role="status">
          <LoaderCircle className="spin" /> {asking ? t.waitingForYou : t.status[started ? "RUNNING" : "QUEUED"]}
        </p>
      )}
      {run.receipt && <CutOff receipt={run.receipt} onContinue={onContinue} />}
      {run.receipt && <ReceiptCard receipt={run.receipt} />}
    </div>
  );
}

const toolIcons = { PENDING: CircleDashed, RUNNING: LoaderCircle, COMPLETED: Check, FAILED: X };

interface StepProps {
  step: RunEvent;
  runId: string;
  ended: boolean;
  /** Whether the next step waits for a person. An agent calls its tool running all the while. */
  asks: boolean;
}

function Step({ step, runId, ended, asks }: StepProps): ReactNode {
  const t = useMessages(messages);
  const { toolCall, request, question, notice } = step;
  if (notice?.kind === "TOOLS_LEFT_OUT") return <ToolsLeftOut notice={notice} />;
  if (notice) return <Refusal notice={notice} />;
  if (request) return <Ask request={request} ended={ended} />;
  if (question) return <Question question={question} runId={runId} ended={ended} />;
  if (toolCall) {
    const status = asks && toolCall.status === "RUNNING" ? "PENDING" : toolCall.status;
    const Icon = toolIcons[status];
    return (
      <p className="step tool-call" data-status={status}>
        <Icon className={status === "RUNNING" && !ended ? "spin" : undefined} />
        <span className="grow">
          <SafeText code text={toolCall.title} limit={200} />
        </span>
        <span className="hint nowrap">{t.toolStatus[status]}</span>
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
