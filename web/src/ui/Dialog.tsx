import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useLayoutEffect, useRef } from "react";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import { Button, IconButton } from "./Button";
import { ErrorNotice } from "./states";

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A modal that is open for as long as it is rendered. */
export function Dialog({ title, wide, onClose, children }: DialogProps): ReactNode {
  const t = useMessages(common);
  const titleId = useId();
  const ref = useRef<HTMLDialogElement>(null);

  useEffect(() => {
    ref.current?.showModal();
    ref.current?.querySelector<HTMLElement>(".input:enabled")?.focus();
  }, []);
  // Closed while still in the document, so that the browser gives the focus back.
  useLayoutEffect(() => {
    const dialog = ref.current;
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      className={wide ? "dialog dialog-wide" : "dialog"}
      aria-labelledby={titleId}
      onClose={(event) => event.target === ref.current && !ref.current.open && onClose()}
    >
      <div className="dialog-header">
        <h2 id={titleId}>{title}</h2>
        <IconButton icon={X} label={t.close} onClick={onClose} />
      </div>
      <div className="dialog-body stack">{children}</div>
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  /** Defaults to "Save". */
  submitLabel?: string;
  danger?: boolean;
  /** The mutation whose progress and error the dialog shows. */
  action: { busy: boolean; error: Error | undefined };
  /** The dialog closes when this yields a truthy value, as a mutation that worked does. */
  onSubmit: () => Promise<unknown>;
}

/** A form in a modal; with `danger` and a sentence as its children, a confirmation. */
export function FormDialog({ submitLabel, danger, action, onSubmit, children, ...dialog }: FormDialogProps): ReactNode {
  const t = useMessages(common);
  return (
    <Dialog {...dialog}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          if (!action.busy) void onSubmit().then((worked) => worked && dialog.onClose());
        }}
      >
        {children}
        <ErrorNotice error={action.error} />
        <div className="row end">
          <Button onClick={dialog.onClose}>{t.cancel}</Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} busy={action.busy}>
            {submitLabel ?? t.save}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
