import {
  Blocks,
  Braces,
  FlaskConical,
  FolderKanban,
  Grid3x3,
  History,
  IdCard,
  ListOrdered,
  Plug,
  Radar,
  ScrollText,
  Users,
  Webhook,
  type LucideIcon,
} from "lucide-react";
import type { Role } from "../gql/graphql";
import { useMessages } from "../i18n";
import { useViewer } from "../session/viewer";
import { messages } from "./messages";

export interface NavigationLink {
  to: string;
  label: string;
  icon: LucideIcon;
}

export type PageName = keyof typeof messages.en.pages;

const icons: Record<PageName, LucideIcon> = {
  rules: ListOrdered,
  callbacks: Braces,
  evaluate: FlaskConical,
  tools: Grid3x3,
  projects: FolderKanban,
  users: Users,
  coverage: Radar,
  profiles: IdCard,
  builtins: Blocks,
  toolservers: Plug,
  webhooks: Webhook,
  audit: ScrollText,
  changes: History,
};

/** This only spares people pages that would fail: the server checks every operation itself. */
export const pagesOfRole: Record<Role, PageName[]> = {
  ADMIN: Object.keys(icons) as PageName[],
  AUDITOR: ["audit", "changes", "coverage"],
  USER: [],
};

/** The admin pages that the viewer's role may open. */
export function useAdminLinks(): NavigationLink[] {
  const t = useMessages(messages);
  return pagesOfRole[useViewer().role].map((name) => ({
    to: `/admin/${name}`,
    label: t.pages[name],
    icon: icons[name],
  }));
}
