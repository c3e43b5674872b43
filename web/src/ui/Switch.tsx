import * as Primitive from "@radix-ui/react-switch";
import { type ReactNode, useId, useState } from "react";

export interface SwitchProps {
  label: string;
  checked: boolean;
  disabled?: boolean;
  /** Given a mutation's promise, the switch moves at once and goes back if that yields undefined. */
  onChange: (checked: boolean) => unknown;
}

export function Switch({
  label,
  checked,
  onChange,
  ...rest
}: SwitchProps & { "aria-describedby"?: string }): ReactNode {
  const [hoped, setHoped] = useState<boolean>();
  if (hoped === checked) setHoped(undefined);

  function change(next: boolean): void {
    const outcome = onChange(next);
    if (!(outcome instanceof Promise)) return;
    setHoped(next);
    void outcome.then((result) => result === undefined && setHoped(undefined));
  }

  return (
    <Primitive.Root className="switch" aria-label={label} checked={hoped ?? checked} onCheckedChange={change} {...rest}>
      <Primitive.Thumb className="switch-thumb" />
    </Primitive.Root>
  );
}

/** A setting: its name and explanation, with its switch at the end. */
export function SwitchRow({ hint, title, ...rest }: SwitchProps & { hint?: ReactNode; title?: ReactNode }): ReactNode {
  const hintId = useId();
  return (
    <div className="switch-row">
      <div className="grow">
        <div className="strong">{title ?? rest.label}</div>
        <div id={hintId} className="hint">
          {hint}
        </div>
      </div>
      <Switch aria-describedby={hintId} {...rest} />
    </div>
  );
}
