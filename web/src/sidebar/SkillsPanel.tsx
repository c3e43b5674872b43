import { ChevronRight, Eye, EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { useQuery } from "../api";
import { useMessages } from "../i18n";
import { usePreferencesUpdate } from "../settings/preferences";
import { messages } from "../skills/messages";
import { type Profile, profilesQuery } from "../skills/operations";
import { ProfileBadges } from "../skills/ProfileMarks";
import { SkillList } from "../skills/SkillList";
import { Await, Badge, Button, ErrorNotice, SafeText } from "../ui";

function Group({ title, mark, children }: { title: string; mark?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <details className="fold" aria-label={title} open>
      <summary>
        <span className="grow strong">{title}</span>
        {mark}
        <ChevronRight className="fold-mark" />
      </summary>
      <div className="stack">{children}</div>
    </details>
  );
}

export function SkillsPanel({
  hermes,
  hideBuiltins,
}: {
  hermes: Profile | undefined;
  hideBuiltins: boolean;
}): ReactNode {
  const t = useMessages(messages);
  const update = usePreferencesUpdate();
  const reasonix = useQuery(profilesQuery, { agentId: "reasonix" });
  const noProfile = <p className="hint">{t.noProfile}</p>;
  return (
    <div className="sidebar-scroll stack">
      <Group title={t.builtin} mark={<Badge tone="accent">{t.savedForYou}</Badge>}>
        <div className="row">
          <p className="hint grow">{hideBuiltins ? t.hidden : t.builtinHint}</p>
          <Button
            size="small"
            icon={hideBuiltins ? Eye : EyeOff}
            busy={update.busy}
            onClick={() => void update.save({ hideBuiltinSkills: !hideBuiltins })}
          >
            {hideBuiltins ? t.show : t.hide}
          </Button>
        </div>
        <ErrorNotice error={update.error} />
        {!hideBuiltins && <SkillList />}
      </Group>
      <Group title={t.hermes}>
        {hermes ? (
          <>
            <div className="row">
              <SafeText text={hermes.displayName} />
              <ProfileBadges profile={hermes} />
            </div>
            <SkillList profileId={hermes.profileId} />
          </>
        ) : (
          noProfile
        )}
      </Group>
      <Group title={t.reasonix}>
        <Await query={reasonix}>
          {({ agentProfiles: [profile] }) => (profile ? <SkillList profileId={profile.profileId} /> : noProfile)}
        </Await>
      </Group>
    </div>
  );
}
