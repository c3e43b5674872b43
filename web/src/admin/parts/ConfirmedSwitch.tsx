import { type ReactNode, useState } from "react";
import { Switch, type SwitchProps } from "../../ui";

interface ConfirmedSwitchProps extends SwitchProps {
  /** Turning the switch this way opens the dialog; the other way calls onChange. */
  confirmWhenTurned: boolean;
  dialog: (close: () => void) => ReactNode;
}

export function ConfirmedSwitch({ confirmWhenTurned, dialog, onChange, ...rest }: ConfirmedSwitchProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Switch onChange={(checked) => (checked === confirmWhenTurned ? setOpen(true) : onChange(checked))} {...rest} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}
