import { defineMessages } from "../i18n";

export const slackMessages = defineMessages({
  en: {
    title: "Answer from Slack",
    hint: "Get the requests that you can answer as direct messages, and approve or deny them there.",
    notSetUp: "This server is not connected to Slack. Its operator can set that up.",
    start: "Link a Slack account",
    send: "Send this in Slack within ten minutes, then come back here. Give it to nobody: whoever sends it could answer as you.",
    waiting: "Waiting for the command from Slack…",
    lapsed: "That command no longer works. Start again.",
    check:
      "This account will approve and deny as you. Confirm only if you sent the command yourself, from this account.",
    confirm: "Yes, this is me",
    notMe: "This is not me",
    account: "Slack account",
    workspace: "Workspace",
    since: "Linked since",
    unlink: "Unlink",
  },
  zh: {
    title: "在 Slack 中答复",
    hint: "通过私信接收你可以答复的请求，并直接在 Slack 中批准或拒绝。",
    notSetUp: "此服务器尚未连接 Slack，可请运维人员进行设置。",
    start: "关联 Slack 账号",
    send: "请在十分钟内到 Slack 中发送这条命令，然后回到此页。不要把它交给任何人：发送它的人可能以你的身份答复。",
    waiting: "正在等待来自 Slack 的命令…",
    lapsed: "该命令已失效，请重新开始。",
    check: "此账号将以你的身份批准和拒绝请求。只有当命令是你本人用此账号发送的，才可确认。",
    confirm: "是我本人",
    notMe: "不是我",
    account: "Slack 账号",
    workspace: "工作区",
    since: "关联时间",
    unlink: "取消关联",
  },
});
