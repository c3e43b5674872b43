import { Check, Users } from "lucide-react";
import type { ReactNode } from "react";
import { useFormat, useMessages } from "../i18n";
import { useViewer } from "../session/viewer";
import { Badge, Notice, revealed, SafeText } from "../ui";
import { messages } from "./messages";
import type { Request } from "./operations";
import { approverNames, needsGroup, obstacleFor } from "./standing";

/** How far each group has come with an open request. */
export function Approvals({ request }: { request: Request }): ReactNode {
  const t = useMessages(messages);
  const format = useFormat();
  if (!needsGroup(request)) return null;
  return (
    <>
      <ul className="plain-list stack tight" aria-label={t.approvals} aria-live="polite">
        {request.approvals.map((approval) => {
          const { group, count, approvedBy } = approval;
          const lacking = count - approvedBy.length;
          return (
            <li key={group} className="row">
              <Badge tone={lacking > 0 ? "warning" : "success"} icon={lacking > 0 ? Users : Check}>
                {t.tally(approvedBy.length, count)}
              </Badge>{" "}
              <span className="grow">
                <span className="strong">
                  <SafeText text={lacking > 0 ? t.lacks(lacking, group, approvedBy.length > 0) : t.enough(group)} />
                </span>{" "}
                {approvedBy.length > 0 && <SafeText text={t.approvedSoFar(format.list(approverNames([approval])))} />}
              </span>
            </li>
          );
        })}
      </ul>
      {request.status !== "PENDING" && <Notice>{t.gaveUp}</Notice>}
    </>
  );
}

export function WhyNotApprove({ request }: { request: Request }): ReactNode {
  const t = useMessages(messages);
  const format = useFormat();
  const obstacle = obstacleFor(request, useViewer());
  if (!obstacle) return null;
  const words = t.obstacles[obstacle](revealed(format.list(request.approvals.map(({ group }) => group))));
  return obstacle === "stale" ? <Notice tone="warning">{words}</Notice> : <p className="hint safe-text">{words}</p>;
}
