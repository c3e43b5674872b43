import type { ReactNode } from "react";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import { useTextDraft } from "../shell/draft";
import { Button, ErrorNotice, Section, TextArea } from "../ui";
import { messages } from "./messages";
import { type Preferences, usePreferencesUpdate } from "./preferences";

export function ChatSettings({ preferences }: { preferences: Preferences }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const update = usePreferencesUpdate();
  const { text: chatInstructions, base, edit } = useTextDraft(preferences.chatInstructions);
  return (
    <Section title={t.chat} description={t.chatHint}>
      <TextArea label={t.instructions} hint={t.instructionsHint} rows={8} value={chatInstructions} onChange={edit} />
      <ErrorNotice error={update.error} />
      <div className="row end">
        <span className="hint" role="status">
          {update.saved && base === undefined && words.saved}
        </span>
        <Button variant="primary" busy={update.busy} onClick={() => void update.save({ chatInstructions })}>
          {words.save}
        </Button>
      </div>
    </Section>
  );
}
