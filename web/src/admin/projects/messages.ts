import { defineMessages } from "../../i18n";

export const messages = defineMessages({
  en: {
    description: "A project has members, approvers and tool permissions of its own.",
    create: "New project",
    empty: "No projects yet",
    emptyHint: "Make one to let a team answer each other's requests, or to narrow the tools for one piece of work.",
    members: "Members",
    approvers: "Approvers",
    approver: "Approver",
    editTools: "Edit tools",
    membersHint: "Members' agents may work in the project. Approvers may also answer anyone's requests in it.",
    noMembers: "This project has no members yet.",
    removeTitle: (user: string) => `Remove ${user} from the project?`,
    removeHint:
      "Their agents can no longer work in it, their pending requests in it are cancelled, and answers remembered for them in it are forgotten.",
    deleteTitle: (name: string) => `Delete the project “${name}”?`,
    deleteHint:
      "Its pending requests are cancelled, and callers bound to it can make no more checks. Its audit entries stay. This cannot be undone.",
  },
  zh: {
    description: "每个项目有自己的成员、审批人和工具权限。",
    create: "新建项目",
    empty: "还没有项目",
    emptyHint: "建立项目后，团队成员可以互相审批请求，也可以为某项工作收紧工具权限。",
    members: "成员",
    approvers: "审批人",
    approver: "审批人",
    editTools: "编辑工具",
    membersHint: "成员的智能体可以在此项目中工作。审批人还可以答复项目中任何人的请求。",
    noMembers: "此项目还没有成员。",
    removeTitle: (user) => `将 ${user} 移出项目？`,
    removeHint: "其智能体将不能在此项目中工作，项目中待处理的请求会被取消，已记住的答复也会清除。",
    deleteTitle: (name) => `删除项目“${name}”？`,
    deleteHint: "待处理的请求会被取消，绑定到此项目的调用方将无法再发起检查。审计记录会保留。此操作无法撤销。",
  },
});
