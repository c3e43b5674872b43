import { Sparkles } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { type Paged, useCreation, useMutation, usePaged } from "../api";
import type { ContextKind, ContextRefInput } from "../gql/graphql";
import { useMessages } from "../i18n";
import { Button, Empty, ErrorNotice, Loading } from "../ui";
import type { Choice } from "./AgentSelector";
import { Composer } from "./Composer";
import { messages } from "./messages";
import { cancelMutation, type Run, startMutation, turnsQuery } from "./operations";
import { ProjectChoice } from "./ProjectChoice";
import { Transcript } from "./Transcript";
import { Turn } from "./Turn";

interface Props {
  choice: Choice;
  conversationId: string | undefined;
  contextRefs: ContextRefInput[];
  defaultKinds: ContextKind[];
  /** With undefined when the conversation turns out to be deleted. */
  onConversation: (id: string | undefined) => void;
}

export function Chat({ choice, conversationId, contextRefs, defaultKinds, onConversation }: Props): ReactNode {
  const t = useMessages(messages);
  const start = useCreation(startMutation);
  const cancel = useMutation(cancelMutation);
  const saved: Paged<Run> = usePaged(turnsQuery, conversationId ? { conversationId } : undefined, (data) => data.runs);
  const [latest, setLatest] = useState<Run>();
  const [projectId, setProjectId] = useState("");

  // The run just started shows at once, before the list has it.
  const runs = saved.data?.toReversed() ?? [];
  if (latest && latest.conversationId === conversationId && !runs.some(({ id }) => id === latest.id)) runs.push(latest);
  const going = runs.find((run) => !run.receipt);
  const disabled = !choice.agent.available || choice.profile?.canRun === false;

  const gone = saved.data?.length === 0;
  const onGone = useEffectEvent(() => onConversation(undefined));
  useEffect(() => {
    if (gone) onGone();
  }, [gone]);

  async function send(prompt: string, attached: ContextRefInput[]): Promise<boolean> {
    const input = {
      agentId: choice.agent.id,
      profileId: choice.profile?.profileId,
      projectId: conversationId ? undefined : projectId || undefined,
      conversationId,
      prompt,
      contextRefs: attached,
    };
    const run = (await start.run({ input }))?.runStart;
    if (!run) return false;
    setLatest(run);
    onConversation(run.conversationId);
    return true;
  }

  // A page's text is dropped when its run ends, so what is still on offer is attached again.
  function goOn(run: Run): void {
    const again = contextRefs.filter(({ kind, ref }) =>
      run.contextRefs.some((had) => had.kind === kind && had.ref === ref),
    );
    void send(t.continuePrompt, again);
  }
  const continuable = disabled || going || start.busy ? undefined : runs.at(-1);

  return (
    <>
      <Transcript key={conversationId}>
        <ErrorNotice error={saved.error} onRetry={saved.reload} />
        {saved.hasMore && (
          <Button variant="ghost" size="small" busy={saved.loading} onClick={saved.loadMore}>
            {t.earlier}
          </Button>
        )}
        {!conversationId && (
          <Empty icon={Sparkles} title={t.welcome}>
            {t.welcomeHint}
          </Empty>
        )}
        {conversationId && runs.length === 0 && saved.loading && <Loading />}
        {runs.map((run) => (
          <Turn key={run.id} run={run} onContinue={run === continuable ? () => goOn(run) : undefined} />
        ))}
      </Transcript>
      <div className="sidebar-footer stack tight">
        <ErrorNotice error={start.error ?? cancel.error} />
        {!conversationId && <ProjectChoice value={projectId} onChange={setProjectId} />}
        <Composer
          contextRefs={contextRefs}
          defaultKinds={defaultKinds}
          disabled={disabled}
          busy={start.busy}
          onSend={send}
          onStop={going && (() => void cancel.run({ id: going.id }))}
        />
      </div>
    </>
  );
}
