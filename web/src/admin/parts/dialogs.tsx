import { type LucideIcon, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Operation, useCreation, useMutation } from "../../api";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Button, type ButtonProps, FormDialog, IconButton, revealed, TextField } from "../../ui";
import { messages } from "../messages";

export interface Closable {
  onClose: () => void;
}

type Opens = { dialog: (close: () => void) => ReactNode };

/** A button that opens a dialog. */
export function DialogButton({ dialog, ...button }: ButtonProps & Opens): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => setOpen(true)} {...button} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}

/** A row's icon that opens a dialog. Its name includes the row's, since a screen reader lists buttons out of context. */
export function RowAction({
  label,
  of,
  icon,
  dialog,
}: Opens & { label: string; of: string; icon: LucideIcon }): ReactNode {
  const t = useMessages(messages);
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton
        size="small"
        icon={icon}
        label={t.of(label, revealed(of))}
        title={label}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      />
      {open && dialog(() => setOpen(false))}
    </>
  );
}

interface ConfirmProps<Data, Variables> extends Closable {
  title: string;
  submitLabel: string;
  mutation: Operation<Data, Variables>;
  variables: NoInfer<Variables>;
  /** For a step that deserves a second look but destroys nothing. */
  harmless?: boolean;
  wide?: boolean;
  onDone?: (data: Data) => void;
  children: ReactNode;
}

/** Runs a mutation once the person has read what it will do. */
export function Confirm<Data, Variables>({
  mutation,
  variables,
  harmless,
  onDone,
  ...dialog
}: ConfirmProps<Data, Variables>): ReactNode {
  const action = useMutation(mutation);
  async function submit(): Promise<Data | undefined> {
    const data = await action.run(variables);
    if (data) onDone?.(data);
    return data;
  }
  return <FormDialog danger={!harmless} action={action} onSubmit={submit} {...dialog} />;
}

/** A row's bin, which asks before it deletes. */
export function DeleteAction<Data, Variables>({
  of,
  ...confirm
}: Omit<ConfirmProps<Data, Variables>, "submitLabel" | "onClose"> & { of: string }): ReactNode {
  const words = useMessages(common);
  return (
    <RowAction
      icon={Trash2}
      label={words.delete}
      of={of}
      dialog={(close) => <Confirm submitLabel={words.delete} onClose={close} {...confirm} />}
    />
  );
}

interface NameDialogProps<Data, Variables> extends Closable {
  title: string;
  /** Left out, the dialog creates something. */
  name?: string;
  hint?: string;
  mutation: Operation<Data, Variables>;
  variables: (name: string) => NoInfer<Variables>;
}

export function NameDialog<Data, Variables>({
  name: saved,
  hint,
  mutation,
  variables,
  ...dialog
}: NameDialogProps<Data, Variables>): ReactNode {
  const words = useMessages(common);
  const create = useCreation(mutation);
  const rename = useMutation(mutation);
  const action = saved === undefined ? create : rename;
  const [shown] = useState(saved);
  const [name, setName] = useState(saved ?? "");
  return (
    <FormDialog
      submitLabel={saved === undefined ? words.create : words.save}
      action={action}
      onSubmit={async () => name === shown || action.run(variables(name))}
      {...dialog}
    >
      <TextField required label={words.name} hint={hint} value={name} onChange={setName} />
    </FormDialog>
  );
}
