import { Bot, Brain, FlaskConical, SquarePen } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useQuery } from "../api";
import { useFreshViews } from "../api/freshness";
import type { AgentsQuery, ContextRefInput } from "../gql/graphql";
import { useMessages } from "../i18n";
import { type Preferences, usePreferences } from "../settings/preferences";
import { SharedWarning } from "../skills/ProfileMarks";
import { Await, Badge, Empty, IconButton, Notice, optionsOf, SafeText, Tabs } from "../ui";
import { AgentSelector, type Choice, choicesOf } from "./AgentSelector";
import { Chat } from "./Chat";
import { Conversations } from "./Conversations";
import { useHostEvents } from "./hostEvents";
import { messages } from "./messages";
import { agentsQuery, type Conversation, pulseQuery, recentRunsQuery } from "./operations";
import { usePlace } from "./place";
import { SkillsPanel } from "./SkillsPanel";

export function Sidebar({ contextRefs }: { contextRefs: ContextRefInput[] }): ReactNode {
  const t = useMessages(messages);
  const catalog = useQuery(agentsQuery, {});
  const preferences = usePreferences();
  const recent = useQuery(recentRunsQuery, {});
  const frame = useRef<HTMLElement>(null);
  useFreshViews(pulseQuery);
  useHostEvents(frame, recent.data?.runs.nodes);
  // No run can start before the recent ones are known, or it would be taken for history.
  const missing = [catalog, preferences, recent].find(({ data }) => !data);
  return (
    <section ref={frame} className="sidebar" aria-label={t.title}>
      {catalog.data && preferences.data && !missing ? (
        <Workspace catalog={catalog.data} preferences={preferences.data} contextRefs={contextRefs} />
      ) : (
        <div className="sidebar-scroll">
          <Await<unknown> query={missing ?? catalog}>{() => null}</Await>
        </div>
      )}
    </section>
  );
}

interface Props {
  catalog: AgentsQuery;
  preferences: Preferences;
  contextRefs: ContextRefInput[];
}

/** The default profile if it can run, or else the first that can. */
function preferred(choices: Choice[], preferences: Preferences): Choice | undefined {
  const runnable = choices.filter(({ agent, profile }) => agent.available && profile?.canRun !== false);
  const isDefault = ({ key }: Choice): boolean => key === preferences.defaultProfileId;
  return runnable.find(isDefault) ?? runnable[0] ?? choices.find(isDefault) ?? choices[0];
}

function Workspace({ catalog, preferences, contextRefs }: Props): ReactNode {
  const t = useMessages(messages);
  const [tab, setTab] = useState<keyof typeof t.tabs>("chat");
  const [place, setPlace] = usePlace();
  const conversationId = place?.conversationId;

  const choices = choicesOf(catalog.agents, catalog.agentProfiles);
  const ofAgent = (id: string | undefined): Choice[] => choices.filter(({ agent }) => agent.id === id);
  const choice =
    choices.find(({ key }) => key === place?.key) ?? ofAgent(place?.agentId)[0] ?? preferred(choices, preferences);
  if (!choice) return <Empty icon={Bot} title={t.noAgents} />;
  const hermes = choice.agent.id === "hermes" ? choice : preferred(ofAgent("hermes"), preferences);

  // A conversation stays with the profile that it began under.
  function choose({ agent, key }: Choice, conversation?: string): void {
    setPlace({ agentId: agent.id, key, conversationId: conversation });
  }

  function open({ id, agentId, profileId }: Conversation): void {
    setPlace({ agentId, key: profileId, conversationId: id });
    setTab("chat");
  }

  const chat = (
    <Chat
      choice={choice}
      conversationId={conversationId}
      contextRefs={contextRefs}
      defaultKinds={preferences.defaultContextKinds}
      onConversation={(id) => choose(choice, id)}
    />
  );
  return (
    <>
      <div className="sidebar-header stack tight">
        <div className="sidebar-selector">
          <AgentSelector choices={choices} value={choice} onChange={choose} />
          <IconButton
            icon={SquarePen}
            label={t.newConversation}
            onClick={() => {
              choose(choice);
              setTab("chat");
            }}
          />
        </div>
        <Remarks choice={choice} memory={preferences.reasonixMemoryEnabled} />
        {hermes?.profile && (hermes === choice || tab === "skills") && <SharedWarning profile={hermes.profile} />}
      </div>
      <Tabs label={t.title} tabs={optionsOf(t.tabs)} value={tab} onChange={(next) => setTab(next)}>
        {/* Hidden, not removed: the draft and a run's stream go on behind the other tabs. */}
        <div className="sidebar-chat" hidden={tab !== "chat"}>
          {chat}
        </div>
        {tab === "skills" && <SkillsPanel hermes={hermes?.profile} hideBuiltins={preferences.hideBuiltinSkills} />}
        {tab === "history" && <Conversations agents={catalog.agents} onOpen={open} />}
      </Tabs>
    </>
  );
}

function Remarks({ choice: { agent }, memory }: { choice: Choice; memory: boolean }): ReactNode {
  const t = useMessages(messages);
  const reasonix = agent.id === "reasonix";
  return (
    <>
      {(agent.scriptedModel || (reasonix && !memory)) && (
        <div className="row">
          {agent.scriptedModel && (
            <Badge tone="warning" icon={FlaskConical}>
              {t.scripted}
            </Badge>
          )}
          {reasonix && !memory && <Badge icon={Brain}>{t.memoryOff}</Badge>}
        </div>
      )}
      {reasonix && memory && (
        <Notice tone="accent" icon={Brain}>
          {t.memoryOn}
        </Notice>
      )}
      {!agent.available && (
        <Notice>
          <SafeText text={agent.unavailableReason ?? t.unavailable} />
        </Notice>
      )}
    </>
  );
}
