import type { RequestStatus } from "../gql/graphql";
import type { Viewer } from "../session/viewer";
import type { Request } from "./operations";

export const needsGroup = ({ approvals }: Request): boolean => approvals.length > 0;

export const hasApproved = ({ approvedByUserIds }: Request, viewer: Viewer): boolean =>
  approvedByUserIds.includes(viewer.id);

export type Obstacle = "approved" | "owner" | "stale" | "outsider";

/** Why the viewer cannot approve an open request. Whether they can is the server's word. */
export function obstacleFor(request: Request, viewer: Viewer): Obstacle | undefined {
  if (request.viewerCanApprove || !needsGroup(request)) return undefined;
  if (hasApproved(request, viewer)) return "approved";
  if (request.caller.ownerUserId === viewer.id) return "owner";
  return request.approvals.some(({ group }) => viewer.groups.includes(group)) ? "stale" : "outsider";
}

/** It also needs someone who must first sign in again. */
export function needsViewer(request: Request, viewer: Viewer): boolean {
  return request.viewerCanApprove || obstacleFor(request, viewer) === "stale";
}

/** An answer that came after the agent gave up leaves the status as it was. */
export function outcomeOf({ status, lateResult }: Request): RequestStatus {
  return lateResult === "ALLOWED" ? "APPROVED" : lateResult === "DENIED" ? "DENIED" : status;
}

/** A group can answer for longer than the agent waits. */
export const closesAt = ({ answerableUntil, expiresAt }: Request): string => answerableUntil ?? expiresAt;

/** Each name once, though a person can count for two groups. */
export function approverNames(approvals: Request["approvals"]): string[] {
  return [
    ...new Map(approvals.flatMap(({ approvedBy }) => approvedBy.map(({ id, name }) => [id, name ?? id]))).values(),
  ];
}

/** The server names a run's caller `agent (profile)`, which says the same twice in `chat (My Chat)`. */
export function askerOf({ caller: { name, hosted } }: Request): string {
  return (hosted && /^(\w+) \((My \1)\)$/i.exec(name)?.[2]) || name;
}
