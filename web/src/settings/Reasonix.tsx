import { Brain } from "lucide-react";
import type { ReactNode } from "react";
import { useMessages } from "../i18n";
import { messages as sidebarMessages } from "../sidebar/messages";
import { ErrorNotice, Notice, Section, SwitchRow } from "../ui";
import { messages } from "./messages";
import { type Preferences, usePreferencesUpdate } from "./preferences";

export function ReasonixSettings({ preferences }: { preferences: Preferences }): ReactNode {
  const t = useMessages(messages);
  const { memoryOn } = useMessages(sidebarMessages);
  const update = usePreferencesUpdate();
  return (
    <Section title={t.memory}>
      <SwitchRow
        label={t.memorySwitch}
        hint={t.memoryHint}
        checked={preferences.reasonixMemoryEnabled}
        onChange={(reasonixMemoryEnabled) => update.save({ reasonixMemoryEnabled })}
      />
      {preferences.reasonixMemoryEnabled && (
        <Notice tone="accent" icon={Brain}>
          {memoryOn}
        </Notice>
      )}
      <ErrorNotice error={update.error} />
    </Section>
  );
}
