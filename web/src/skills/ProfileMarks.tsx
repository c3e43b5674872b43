import { Lock, User, Users } from "lucide-react";
import type { ReactNode } from "react";
import { useMessages } from "../i18n";
import { Badge, Notice } from "../ui";
import { messages } from "./messages";
import type { Profile } from "./operations";

export function isConfigurable(profile: Profile): boolean {
  return profile.canManageSkills || profile.canManageConfig;
}

export function ProfileBadges({ profile }: { profile: Profile }): ReactNode {
  const t = useMessages(messages);
  return (
    <>
      <Badge icon={profile.kind === "SHARED" ? Users : User}>{t.kind[profile.kind]}</Badge>
      {isConfigurable(profile) ? (
        <Badge tone="accent">{t.configurable}</Badge>
      ) : (
        <Badge icon={Lock}>{t.readOnly}</Badge>
      )}
      {profile.status === "DISABLED" && <Badge tone="danger">{t.disabled}</Badge>}
    </>
  );
}

export function SharedWarning({ profile }: { profile: Profile }): ReactNode {
  const t = useMessages(messages);
  return profile.kind === "SHARED" && isConfigurable(profile) && <Notice tone="warning">{t.affectsEveryone}</Notice>;
}
