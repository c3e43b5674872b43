import { type ComponentProps, type ReactNode, useId } from "react";

interface Labelled {
  label: string;
  hint?: ReactNode;
  /** Keeps the label for screen readers alone. */
  hideLabel?: boolean;
}

interface ControlIds {
  id: string;
  "aria-describedby": string | undefined;
}

function Field({
  label,
  hint,
  hideLabel,
  children,
}: Labelled & { children: (ids: ControlIds) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? "visually-hidden" : "field-label"}>
        {label}
      </label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="hint">
          {hint}
        </p>
      )}
    </div>
  );
}

interface Valued<Value> extends Labelled {
  value: Value;
  onChange: (value: Value) => void;
}

type TextProps<Tag extends "input" | "textarea"> = Valued<string> & { mono?: boolean } & Omit<
    ComponentProps<Tag>,
    "value" | "onChange"
  >;

export function TextField({ label, hint, hideLabel, mono, onChange, ...rest }: TextProps<"input">): ReactNode {
  return (
    <Field {...{ label, hint, hideLabel }}>
      {(ids) => (
        <input
          className={mono ? "input mono" : "input"}
          spellCheck={!mono}
          onChange={(event) => onChange(event.target.value)}
          {...ids}
          {...rest}
        />
      )}
    </Field>
  );
}

export function TextArea({ label, hint, hideLabel, mono, onChange, ...rest }: TextProps<"textarea">): ReactNode {
  return (
    <Field {...{ label, hint, hideLabel }}>
      {(ids) => (
        <textarea
          className={mono ? "input mono" : "input"}
          spellCheck={!mono}
          rows={4}
          onChange={(event) => onChange(event.target.value)}
          {...ids}
          {...rest}
        />
      )}
    </Field>
  );
}

export interface Option<Value extends string> {
  value: Value;
  label: string;
  disabled?: boolean;
}

/** Options from a table of names, such as `common.permissionType`. */
export function optionsOf<Value extends string>(labels: Record<Value, string>): Option<Value>[] {
  return (Object.keys(labels) as Value[]).map((value) => ({ value, label: labels[value] }));
}

type SelectProps<Value extends string> = Valued<Value> & { options: Option<NoInfer<Value>>[] } & Omit<
    ComponentProps<"select">,
    "value" | "onChange"
  >;

export function SelectField<Value extends string>({
  label,
  hint,
  hideLabel,
  options,
  onChange,
  ...rest
}: SelectProps<Value>): ReactNode {
  return (
    <Field {...{ label, hint, hideLabel }}>
      {(ids) => (
        <select className="input" onChange={(event) => onChange(event.target.value as Value)} {...ids} {...rest}>
          {options.map((option) => (
            <option key={option.value} value={option.value} disabled={option.disabled}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface CheckboxProps {
  label: ReactNode;
  hint?: ReactNode;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Checkbox({ label, hint, onChange, ...rest }: CheckboxProps): ReactNode {
  const id = useId();
  return (
    <div className="checkbox">
      <input
        id={id}
        type="checkbox"
        aria-describedby={hint ? `${id}-hint` : undefined}
        onChange={(event) => onChange(event.target.checked)}
        {...rest}
      />
      <div>
        <label htmlFor={id}>{label}</label>
        {hint && (
          <p id={`${id}-hint`} className="hint">
            {hint}
          </p>
        )}
      </div>
    </div>
  );
}
