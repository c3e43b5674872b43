import { useState } from "react";
import { useApi } from "../api";
import type { RequestAnswerInput } from "../gql/graphql";
import { useViewer } from "../session/viewer";
import { approveMutation, denyMutation, type Request, requestQuery } from "./operations";
import { hasApproved, outcomeOf } from "./standing";

export type Verdict = "APPROVED" | "DENIED";

/** A request that ended otherwise than the person said, or while they were still at its card. */
export interface Miss {
  request: Request;
  /** What they said, and what came of it. */
  verdict?: Verdict;
  ended?: Request;
  /** Set if they were typing. */
  typed?: string;
}

export interface Outcomes {
  /** The request as it ended after an answer, whoever's answer it took. */
  onEnded?: (request: Request) => void;
  /** The request ended in some other way than by this person's word. */
  onMissed: (miss: Miss) => void;
}

interface Answering {
  send: (verdict: Verdict, details: Omit<RequestAnswerInput, "id">) => Promise<void>;
  /** Stays set once the request has ended, until its card goes. */
  sending: Verdict | undefined;
  error: Error | undefined;
}

export function useAnswer(request: Request, { onEnded, onMissed }: Outcomes): Answering {
  const api = useApi();
  const viewer = useViewer();
  const [state, setState] = useState<{ sending?: Verdict; error?: Error }>({});
  const { id } = request;

  async function send(verdict: Verdict, details: Omit<RequestAnswerInput, "id">): Promise<void> {
    setState({ sending: verdict });
    let ended: Request | undefined;
    try {
      const mutation = verdict === "APPROVED" ? approveMutation : denyMutation;
      ended = (await api.mutate(mutation, { input: { id, ...details } })).answered;
    } catch (error) {
      // The card may be gone by now, and an error on it would go unseen.
      ended = (await api.query(requestQuery, { id }).catch(() => undefined))?.permissionRequest;
      if (!ended || ended.open) return setState({ error: error as Error });
    }
    // It waits for more approvals. The subscription brings its new state, in order with those of others.
    if (ended.open) return setState({});
    const counted = verdict === "APPROVED" && hasApproved(ended, viewer);
    const own = ended.answeredByUserId === viewer.id && (ended.comment ?? undefined) === details.comment;
    onEnded?.(ended);
    if (!(own || counted) || outcomeOf(ended) !== verdict) onMissed({ request, ended, verdict });
  }

  return { send, sending: state.sending, error: state.error };
}
