import { UserPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMessages } from "../../i18n";
import { Button } from "../../ui";
import { messages } from "../messages";
import { UserField } from "./pickers";

interface AddUserFormProps {
  /** Adding one of these again would reset their rights, so it does nothing. */
  listed: { userId: string }[];
  busy: boolean;
  /** Yields a truthy value if it worked. */
  onAdd: (userId: string) => Promise<unknown>;
}

export function AddUserForm({ listed, busy, onAdd }: AddUserFormProps): ReactNode {
  const t = useMessages(messages);
  const [text, setText] = useState("");
  async function add(): Promise<void> {
    const id = text.trim();
    if (listed.some(({ userId }) => userId === id) || (await onAdd(id))) setText("");
  }
  return (
    <form
      className="inline-form"
      onSubmit={(event) => {
        event.preventDefault();
        void add();
      }}
    >
      <UserField required label={t.userToAdd} value={text} onChange={setText} />
      <Button type="submit" icon={UserPlus} busy={busy}>
        {t.add}
      </Button>
    </form>
  );
}
