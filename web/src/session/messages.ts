import { defineMessages } from "../i18n";

export const messages = defineMessages({
  en: {
    title: "Sign in to Gatehouse",
    tagline: "Approve what your team's agents do, and see what they did.",
    company: "Continue with company sign-in",
    demo: "This is the demo. Choose a user:",
    or: "or",
    token: "Access token",
    tokenHint: "On the server, this prints one:",
    submit: "Sign in",
    notAToken: "That is not a token. Paste the whole line that the command printed.",
  },
  zh: {
    title: "登录 Gatehouse",
    tagline: "审批团队智能体的操作，并查看它们做过什么。",
    company: "使用企业账号登录",
    demo: "当前为演示环境，请选择用户：",
    or: "或",
    token: "访问令牌",
    tokenHint: "在服务器上运行以下命令可获得令牌：",
    submit: "登录",
    notAToken: "这不是令牌。请粘贴命令输出的完整一行。",
  },
});
