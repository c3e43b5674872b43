import "./chain.css";
import { ArrowRight, Check, Hand, type LucideIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import type { AdminEvaluateQuery, PermissionResult, Stage } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { reasons } from "../../i18n/reasons";
import { Badge, Facts, type Part, ResultBadge, revealed, SafeText, Verb, verbOf } from "../../ui";
import { messages } from "./messages";

type Step = AdminEvaluateQuery["permissionEvaluate"]["trace"][number];

// The rule is looked at before a person is asked, since it may spare them the question.
const stages: Stage[] = [
  "TOOL_POLICY",
  "ALLOWED_ROOTS",
  "ENFORCED_RULE",
  "REMEMBERED",
  "CALLBACK",
  "ACL",
  "USER",
  "DEFAULT_DENY",
];
const icons: Record<PermissionResult, LucideIcon> = { ALLOWED: Check, DENIED: X, ASK_USER: Hand };

/** One part's way through the chain. */
interface Pass {
  text: string;
  steps: Step[];
  /** Set for an effect. */
  verb?: string;
}

/** The same text can go through the chain again, as a folder does when it is read and its code is run. */
function startsAgain(last: Step, { stage }: Step): boolean {
  return stages.indexOf(stage) <= Math.min(stages.indexOf(last.stage), stages.indexOf("ENFORCED_RULE"));
}

function passesOf(trace: Step[], parts: Part[]): Pass[] {
  const passes: Pass[] = [];
  trace.forEach((step, index) => {
    const last = trace[index - 1];
    if (last?.part === step.part && !startsAgain(last, step)) passes.at(-1)?.steps.push(step);
    else passes.push({ text: step.part, steps: [step] });
  });
  // The parts come in the same order. One that is read and written went through twice.
  const waiting = parts.flatMap((part) => (part.effect?.startsWith("reads and ") ? [part, part] : [part]));
  for (const pass of passes) {
    const part = waiting[0]?.text === pass.text ? waiting.shift() : undefined;
    if (part?.effect) pass.verb = verbOf(part);
  }
  return passes;
}

export function Chains({ trace, parts }: { trace: Step[]; parts: Part[] }): ReactNode {
  const passes = passesOf(trace, parts);
  return (
    <div className="stack" aria-live="off">
      {passes.map((pass, index) => (
        <Chain key={index} pass={pass} index={index} count={passes.length} />
      ))}
    </div>
  );
}

function Chain({ pass: { text, steps, verb }, index, count }: { pass: Pass; index: number; count: number }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const translated = useMessages(reasons);
  const verdict = steps.findLast((step) => step.result);
  const decisive = steps.some((step) => step.decisive);
  const folded = !decisive && verdict?.result === "ALLOWED";
  const links = (
    <ol className="chain plain-list">
      {stages.map((stage) => (
        <Link key={stage} stage={stage} step={steps.findLast((step) => step.stage === stage)} verdict={verdict} />
      ))}
    </ol>
  );
  return (
    <section className="card stack" aria-label={`${t.part(index + 1, count)} ${revealed(text)}`}>
      <div className="section-header">
        <div className="grow">
          {count > 1 && <p className="hint">{t.part(index + 1, count)}</p>}
          {verb && (
            <span className="strong">
              <Verb of={verb} />{" "}
            </span>
          )}
          <SafeText code text={text} />
        </div>
        <div className="row">
          {decisive && count > 1 && <Badge tone="accent">{t.decisivePart}</Badge>}
          {verdict?.result && <ResultBadge result={verdict.result} />}
        </div>
      </div>
      {!folded && links}
      <details className="chain-reasons" open={decisive}>
        <summary className="hint">{t.reasons}</summary>
        {folded && links}
        <Facts
          facts={stages.map((stage) => {
            const said = steps.filter((step) => step.stage === stage).map((step) => translated.reason(step.reason));
            return [words.stage[stage], said.length > 0 && <SafeText text={said.join("\n")} />];
          })}
        />
      </details>
    </section>
  );
}

function Link({
  stage,
  step,
  verdict,
}: {
  stage: Stage;
  step: Step | undefined;
  verdict: Step | undefined;
}): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const decides = !!step && step === verdict;
  const passed = !verdict || stages.indexOf(stage) < stages.indexOf(verdict.stage);
  const Icon = step?.result ? icons[step.result] : step && ArrowRight;
  return (
    <li
      className={step?.result ? `result-${step.result}` : undefined}
      data-passed={passed}
      data-consulted={!!step}
      aria-current={decides ? "step" : undefined}
    >
      <span className="chain-node">{Icon && <Icon />}</span>
      <span className="chain-stage">{words.stage[stage]}</span>
      <span className="chain-state">
        {step?.result
          ? decides
            ? t.decides(words.result[step.result])
            : words.result[step.result]
          : step
            ? t.noOpinion
            : passed
              ? t.notApplicable
              : t.notReached}
      </span>
    </li>
  );
}
