import "./chain.css";
import { ArrowRight, Check, Hand, type LucideIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import type { AdminEvaluateQuery, PermissionResult, Stage } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Badge, Facts, ResultBadge, revealed, SafeText } from "../../ui";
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

interface Part {
  text: string;
  steps: Step[];
}

/** The same text can go through the chain twice, as a file does for reading and for writing. */
function partsOf(trace: Step[]): Part[] {
  const parts: Part[] = [];
  for (const step of trace) {
    const last = parts.at(-1);
    if (last?.text === step.part && step.stage !== "TOOL_POLICY") last.steps.push(step);
    else parts.push({ text: step.part, steps: [step] });
  }
  return parts;
}

export function Chains({ trace }: { trace: Step[] }): ReactNode {
  const parts = partsOf(trace);
  return (
    <div className="stack" aria-live="off">
      {parts.map((part, index) => (
        <Chain key={index} part={part} index={index} count={parts.length} />
      ))}
    </div>
  );
}

function Chain({ part: { text, steps }, index, count }: { part: Part; index: number; count: number }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const verdict = steps.findLast((step) => step.result);
  const decisive = steps.some((step) => step.decisive);
  return (
    <section className="card stack" aria-label={`${t.part(index + 1, count)} ${revealed(text)}`}>
      <div className="section-header">
        <div className="grow">
          {count > 1 && <p className="hint">{t.part(index + 1, count)}</p>}
          <SafeText code text={text} />
        </div>
        <div className="row">
          {decisive && count > 1 && <Badge tone="accent">{t.decisivePart}</Badge>}
          {verdict?.result && <ResultBadge result={verdict.result} />}
        </div>
      </div>
      <ol className="chain plain-list">
        {stages.map((stage) => (
          <Link key={stage} stage={stage} step={steps.findLast((step) => step.stage === stage)} verdict={verdict} />
        ))}
      </ol>
      <details open={decisive}>
        <summary className="hint">{t.reasons}</summary>
        <Facts
          facts={stages.map((stage) => {
            const reasons = steps.filter((step) => step.stage === stage).map((step) => step.reason);
            return [words.stage[stage], reasons.length > 0 && <SafeText text={reasons.join("\n")} />];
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
