import * as Primitive from "@radix-ui/react-tabs";
import type { ReactNode } from "react";
import type { Option } from "./fields";

interface TabsProps<Value extends string> {
  label: string;
  tabs: Option<Value>[];
  value: Value;
  onChange: (value: Value) => void;
  /** The panel of the chosen tab. */
  children: ReactNode;
}

export function Tabs<Value extends string>({ label, tabs, value, onChange, children }: TabsProps<Value>): ReactNode {
  return (
    <Primitive.Root className="tabs" value={value} onValueChange={(next) => onChange(next as Value)}>
      <Primitive.List className="tab-list" aria-label={label}>
        {tabs.map((tab) => (
          <Primitive.Trigger key={tab.value} className="tab" value={tab.value} disabled={tab.disabled}>
            {tab.label}
          </Primitive.Trigger>
        ))}
      </Primitive.List>
      <Primitive.Content className="tab-panel stack" value={value}>
        {children}
      </Primitive.Content>
    </Primitive.Root>
  );
}
