import { type ReactNode, useEffect, useState } from "react";
import { diffOfTexts } from "../admin/logs/changes";
import { ApiError, useApi } from "../api";
import { useMessages } from "../i18n";
import { Button, Diff, Notice } from "../ui";
import { messages } from "./messages";
import { useUnsaved } from "./unsaved";

export function isConflict(error: Error | undefined): boolean {
  return error instanceof ApiError && error.code === "conflict";
}

/** A conflict means that what is on screen is out of date. */
export function useReloadOnConflict(error: Error | undefined): void {
  const api = useApi();
  useEffect(() => {
    if (isConflict(error)) api.reloadViews();
  }, [api, error]);
}

export interface TextDraft {
  /** What the editor shows. */
  text: string;
  saved: string;
  /** The saved text that the edit began from. Undefined while nothing is edited. */
  base: string | undefined;
  /** Undefined drops the edit. */
  edit: (text: string | undefined) => void;
  /** Lets the edit replace what is saved now. */
  rebase: () => void;
}

/** An edit of a saved text. It remembers where it began, so that the server can refuse it if that has changed. */
export function useTextDraft(saved: string): TextDraft {
  const [draft, setDraft] = useState<{ text: string; base: string }>();
  // Also how a saved edit ends: its text is read back.
  if (draft?.text === saved) setDraft(undefined);
  useUnsaved(draft !== undefined);
  return {
    text: draft?.text ?? saved,
    saved,
    base: draft?.base,
    edit: (text) => setDraft(text === undefined ? undefined : { text, base: draft?.base ?? saved }),
    rebase: () => setDraft(draft && { ...draft, base: saved }),
  };
}

/** After a refused save, shows what someone else changed, and offers to replace it. */
export function ChangedMeanwhile({
  draft,
  save,
}: {
  draft: TextDraft;
  save: { error: Error | undefined; reset: () => void };
}): ReactNode {
  const t = useMessages(messages);
  useReloadOnConflict(save.error);
  if (draft.base === undefined || draft.base === draft.saved) return null;

  function keepMine(): void {
    draft.rebase();
    save.reset();
  }

  return (
    <div className="stack tight">
      <Notice tone="warning">{t.changedMeanwhile}</Notice>
      <Diff text={diffOfTexts(draft.base, draft.saved)} />
      <div className="row">
        <Button size="small" onClick={keepMine}>
          {t.keepMine}
        </Button>
      </div>
    </div>
  );
}
