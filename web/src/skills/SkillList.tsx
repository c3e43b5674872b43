import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { useMutation, useQuery } from "../api";
import { useMessages } from "../i18n";
import { Await, ErrorNotice, revealed, SafeText, SwitchRow } from "../ui";
import { messages } from "./messages";
import { builtinSetMutation, profileSkillSetMutation, type Skill, skillsQuery } from "./operations";

interface Props {
  /** Left out, the built-in skills. */
  profileId?: string;
  /** Further controls for a skill. */
  actions?: (skill: Skill) => ReactNode;
}

export function SkillList({ profileId, actions }: Props): ReactNode {
  const t = useMessages(messages);
  const catalog = useQuery(skillsQuery, { profileId });
  const skills = catalog.data?.skills.filter(({ kind }) => (kind === "MNOTE_BUILTIN") === (profileId === undefined));
  return (
    <Await query={{ ...catalog, data: skills }} empty={<p className="hint">{t.none}</p>}>
      {(listed) => (
        <ul className="plain-list divided">
          {listed.map((skill) => (
            <SkillRow key={`${profileId}/${skill.name}`} skill={skill} profileId={profileId} actions={actions} />
          ))}
        </ul>
      )}
    </Await>
  );
}

function SkillRow({ skill, profileId, actions }: Props & { skill: Skill }): ReactNode {
  const t = useMessages(messages);
  const builtinSet = useMutation(builtinSetMutation);
  const profileSet = useMutation(profileSkillSetMutation);
  const skillName = skill.name;
  const hint = (
    <>
      <SafeText text={(profileId === undefined && t.translated.get(skillName)) || skill.description} limit={240} />
      {skill.lock && (
        <p className="skill-lock">
          <Lock />
          {t.lock[skill.lock]}
        </p>
      )}
    </>
  );
  return (
    <li className="stack tight">
      <SwitchRow
        label={revealed(skillName)}
        title={
          <span className="row">
            <SafeText text={skillName} />
            {actions?.(skill)}
          </span>
        }
        hint={hint}
        checked={skill.enabled}
        disabled={!skill.configurable}
        onChange={(enabled) =>
          profileId === undefined
            ? builtinSet.run({ input: { skillName, enabled } })
            : profileSet.run({ input: { profileId, skillName, enabled } })
        }
      />
      <ErrorNotice error={builtinSet.error ?? profileSet.error} />
    </li>
  );
}
