import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMessages } from "../../i18n";
import { useReloadOnConflict } from "../../shell/draft";
import { Button, ErrorNotice, TextField } from "../../ui";
import { messages } from "./messages";

interface Props {
  action: { busy: boolean; error: Error | undefined };
  /** Yields a truthy value if it worked. */
  onAdd: (group: string) => Promise<unknown>;
}

export function AddGroupForm({ action, onAdd }: Props): ReactNode {
  const t = useMessages(messages);
  const [text, setText] = useState("");
  useReloadOnConflict(action.error);
  return (
    <>
      <form
        className="inline-form add-user"
        onSubmit={(event) => {
          event.preventDefault();
          void onAdd(text.trim()).then((added) => added && setText(""));
        }}
      >
        <TextField required pattern=".*\S.*" label={t.groupToAdd} hint={t.groupHint} value={text} onChange={setText} />
        <Button type="submit" icon={Plus} busy={action.busy}>
          {t.addGroup}
        </Button>
      </form>
      <ErrorNotice error={action.error} />
    </>
  );
}
