import type { ReactNode } from "react";
import { useMessages } from "../i18n";
import { messages as skillMessages } from "../skills/messages";
import type { Profile } from "../skills/operations";
import { isConfigurable } from "../skills/ProfileMarks";
import { revealed } from "../ui";
import { messages } from "./messages";
import type { Agent } from "./operations";

/** Without a profile, the server provides the user's own at the first run. */
export interface Choice {
  key: string;
  agent: Agent;
  profile?: Profile;
}

export function choicesOf(agents: Agent[], profiles: Profile[]): Choice[] {
  return agents.flatMap((agent) => {
    const own = profiles
      .filter(({ agentId }) => agentId === agent.id)
      .toSorted((a, b) => a.kind.localeCompare(b.kind))
      .map((profile) => ({ key: profile.profileId, agent, profile }));
    return own.length > 0 ? own : [{ key: `agent:${agent.id}`, agent }];
  });
}

interface Props {
  choices: Choice[];
  value: Choice;
  onChange: (choice: Choice) => void;
}

export function AgentSelector({ choices, value, onChange }: Props): ReactNode {
  const t = useMessages(messages);
  const marks = useMessages(skillMessages);
  const agents = [...new Set(choices.map(({ agent }) => agent))];

  function describe({ agent, profile }: Choice): string {
    if (!profile) return agent.name;
    const rights =
      profile.status === "DISABLED" ? marks.disabled : isConfigurable(profile) ? marks.configurable : marks.readOnly;
    return `${revealed(profile.displayName)} · ${marks.kind[profile.kind]} · ${rights}`;
  }

  return (
    <select
      className="input strong"
      aria-label={t.agent}
      value={value.key}
      onChange={(event) => onChange(choices.find(({ key }) => key === event.target.value) ?? value)}
    >
      {agents.map((agent) => {
        const label = agent.available ? agent.name : `${agent.name} (${t.unavailable})`;
        const own = choices.filter((choice) => choice.agent === agent);
        return agent.id === "hermes" || own.length > 1 ? (
          <optgroup key={agent.id} label={label}>
            {own.map((choice) => (
              <option key={choice.key} value={choice.key}>
                {describe(choice)}
              </option>
            ))}
          </optgroup>
        ) : (
          <option key={agent.id} value={own[0]?.key}>
            {label}
          </option>
        );
      })}
    </select>
  );
}
