import type { ReactNode } from "react";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import { ChangedMeanwhile, useTextDraft } from "../shell/draft";
import { Button, ErrorNotice, Section, TextArea } from "../ui";
import { messages } from "./messages";
import { type Preferences, usePreferencesUpdate } from "./preferences";

export function ChatSettings({ preferences }: { preferences: Preferences }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const update = usePreferencesUpdate();
  const draft = useTextDraft(preferences.chatInstructions);

  function edit(text: string): void {
    draft.edit(text);
    update.reset();
  }

  async function save(): Promise<void> {
    const edited = draft.base !== undefined && { chatInstructions: draft.text, expectedChatInstructions: draft.base };
    await update.save({ ...edited });
  }

  return (
    <Section title={t.chat} description={t.chatHint}>
      <TextArea
        label={t.instructions}
        hint={t.instructionsHint}
        rows={8}
        readOnly={update.busy}
        value={draft.text}
        onChange={edit}
      />
      <ErrorNotice error={update.error} />
      {!update.saved && <ChangedMeanwhile draft={draft} save={update} />}
      <div className="row end">
        <span className="hint" role="status">
          {update.saved && draft.base === undefined && words.saved}
        </span>
        <Button variant="primary" busy={update.busy} onClick={() => void save()}>
          {words.save}
        </Button>
      </div>
    </Section>
  );
}
