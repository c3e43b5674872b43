import { LoaderCircle, type LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useRef } from "react";
import { useStillness } from "./stillness";

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "secondary" | "ghost" | "danger";
  size?: "small" | "medium";
  icon?: LucideIcon;
  /** Shows a spinner and ignores presses, but keeps the focus. */
  busy?: boolean;
}

export function Button(props: ButtonProps): ReactNode {
  const {
    variant = "secondary",
    size = "medium",
    icon: Icon,
    busy,
    className = "",
    children,
    onClick,
    ...rest
  } = props;
  return (
    <button
      type="button"
      className={`button button-${variant} button-${size} ${className}`}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return <Button variant="ghost" className="button-icon" aria-label={label} title={label} {...rest} />;
}

/** For what acts with no confirmation and can slide under the pointer: it takes no press until it has stood still. */
export function StillButton({ onClick, ...rest }: ButtonProps): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const { still, isStill } = useStillness(button);
  return (
    <Button
      ref={button}
      aria-disabled={!still || rest.busy}
      onClick={(event) => isStill() && onClick?.(event)}
      {...rest}
    />
  );
}
