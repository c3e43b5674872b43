import { UserPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMessages } from "../../i18n";
import { useReloadOnConflict } from "../../shell/draft";
import { Button, ErrorNotice } from "../../ui";
import { messages } from "../messages";
import { UserField, useUserQuestion } from "./users";

interface AddUserFormProps {
  /** Adding one of these again does nothing. */
  listed: { userId: string }[];
  action: { busy: boolean; error: Error | undefined };
  /** Yields a truthy value if it worked. */
  onAdd: (userId: string) => Promise<unknown>;
}

export function AddUserForm({ listed, action, onAdd }: AddUserFormProps): ReactNode {
  const t = useMessages(messages);
  const [text, setText] = useState("");
  const question = useUserQuestion();
  useReloadOnConflict(action.error);
  async function add(): Promise<void> {
    const id = await question.resolve(text);
    if (!id) return;
    if (listed.some(({ userId }) => userId === id) || (await onAdd(id))) setText("");
  }
  return (
    <>
      <form
        className="inline-form add-user"
        onSubmit={(event) => {
          event.preventDefault();
          void add();
        }}
      >
        <UserField required pattern=".*\S.*" label={t.userToAdd} hint={t.userHint} value={text} onChange={setText} />
        <Button type="submit" icon={UserPlus} busy={action.busy || question.busy}>
          {t.add}
        </Button>
      </form>
      {question.shown}
      <ErrorNotice error={action.error} />
    </>
  );
}
