import { defineMessages } from "../../i18n";

export const messages = defineMessages({
  en: {
    description:
      "Each user has their own switch for each skill. The default holds for those who have not touched theirs.",
    skill: "Skill",
    toolServer: "Tool server",
    available: "Available",
    onByDefault: "On by default",
    offForAll: "Off for everyone",
    turnOff: "Turn off",
    turnOffTitle: (name: string) => `Turn ${name} off for everyone?`,
    turnOffHint:
      "Its next call is refused, even in a run under way. Users' own switches are kept for when you turn it on again.",
  },
  zh: {
    description: "每位用户对每项技能都有自己的开关。未自行设置的用户使用默认值。",
    skill: "技能",
    toolServer: "工具服务器",
    available: "可用",
    onByDefault: "默认开启",
    offForAll: "已对所有人关闭",
    turnOff: "关闭技能",
    turnOffTitle: (name) => `对所有人关闭 ${name}？`,
    turnOffHint: "它的下一次调用就会被拒绝，进行中的运行也不例外。用户自己的开关会保留，重新开启后继续生效。",
  },
});
