import type { ReactNode } from "react";
import type { PolicyChange, PolicyChangeKind } from "../../gql/graphql";
import { defineMessages, useMessages } from "../../i18n";
import { Badge, Facts, SafeText, type Tone } from "../../ui";

const messages = defineMessages({
  en: {
    parts: {
      RULES: "Rules",
      CALLBACKS: "Callbacks",
      PROGRAMS: "Your own programs",
      DEFAULT_CALLBACK: "Default callback",
      PROJECTS: "Projects",
      PROJECT_GROUPS: "Projects’ groups",
      PROJECT_TOOLS: "Projects’ tool permissions",
      BOUND_USERS: "Users who need a project",
      BOUND_GROUPS: "Groups that need a project",
    },
    kinds: { ADDED: "Added", CHANGED: "Changed", MOVED: "Moved", REMOVED: "Removed" },
    more: (count: number) => `and ${count} more`,
  },
  zh: {
    parts: {
      RULES: "规则",
      CALLBACKS: "回调",
      PROGRAMS: "自定义程序",
      DEFAULT_CALLBACK: "默认回调",
      PROJECTS: "项目",
      PROJECT_GROUPS: "项目的用户组",
      PROJECT_TOOLS: "项目的工具权限",
      BOUND_USERS: "必须绑定项目的用户",
      BOUND_GROUPS: "必须绑定项目的用户组",
    },
    kinds: { ADDED: "新增", CHANGED: "修改", MOVED: "移动", REMOVED: "移除" },
    more: (count) => `另有 ${count} 项`,
  },
});

const tones: Record<PolicyChangeKind, Tone> = {
  ADDED: "success",
  CHANGED: "warning",
  MOVED: "neutral",
  REMOVED: "danger",
};

type Change = Pick<PolicyChange, "part" | "kind" | "count" | "names">;

/** A file's diff in short, a line for each part of the policy and kind of change. */
export function PolicyChanges({ changes }: { changes: Change[] }): ReactNode {
  const t = useMessages(messages);
  const line = ({ kind, count, names }: Change): ReactNode => (
    <div key={kind}>
      <Badge tone={tones[kind]}>{t.kinds[kind]}</Badge> <SafeText code text={names.join(", ")} limit={300} />
      {names.length > 0 && count > names.length && ` ${t.more(count - names.length)}`}
    </div>
  );
  const parts = [...new Set(changes.map(({ part }) => part))];
  return <Facts facts={parts.map((part) => [t.parts[part], changes.filter((c) => c.part === part).map(line)])} />;
}
