import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { PermissionResult } from "../gql/graphql";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";

export type Tone = "neutral" | "accent" | "success" | "warning" | "danger";

export function Badge({
  tone = "neutral",
  icon: Icon,
  children,
}: {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}): ReactNode {
  return (
    <span className={`badge tone-${tone}`}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

export const resultTones: Record<PermissionResult, Tone> = {
  ALLOWED: "success",
  DENIED: "danger",
  ASK_USER: "warning",
};

export function ResultBadge({ result }: { result: PermissionResult }): ReactNode {
  return <Badge tone={resultTones[result]}>{useMessages(common).result[result]}</Badge>;
}
