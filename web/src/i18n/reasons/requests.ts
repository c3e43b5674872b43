/** How a request went, and what the server says of rules and replays. */
export const requests = {
  "tested again: {reason}": "重新判定：{reason}",
  "no group's approval is needed": "不再需要任何组批准",
  "cancelled by the caller": "调用方已取消",
  "{reason}; it still waits for {cause}, and once they approve, the same call is let through once":
    "{reason}；仍在等待{cause}，批准后相同的调用可放行一次",
  "{reason}; the agent had given up, and the same call is let through once within an hour":
    "{reason}；智能体已放弃等待，相同的调用可在一小时内放行一次",
  "approved by {name}, but {reason}": "{name} 已批准，但{reason}",
  "approved by {name}, and still needs {reason}: {comment}": "{name} 已批准，还需要{reason}：{comment}",
  "approved by {name}, and still needs {reason}": "{name} 已批准，还需要{reason}",
  "approved by {names} when it was asked before": "{names} 已在此前询问时批准",
  "approved by {names}: {comment}": "{names} 已批准：{comment}",
  "approved by {names}": "{names} 已批准",
  "denied by {name}: {comment}": "{name} 已拒绝：{comment}",
  "denied by {name}": "{name} 已拒绝",
  "{count} more person of {group} and {reason}": " {group} 组的 {count} 人以及{reason}",
  "{count} more people of {group} and {reason}": " {group} 组的 {count} 人以及{reason}",
  "{count} person of {group} and {reason}": " {group} 组的 {count} 人以及{reason}",
  "{count} people of {group} and {reason}": " {group} 组的 {count} 人以及{reason}",
  "{count} more person of {group}": " {group} 组的 {count} 人",
  "{count} more people of {group}": " {group} 组的 {count} 人",
  "{count} person of {group}": " {group} 组的 {count} 人",
  "{count} people of {group}": " {group} 组的 {count} 人",
  "it was approved, but a rule now needs a group's approval of it; ask again with a new idempotencyKey":
    "它曾获批准，但现在有规则要求某个组批准；请使用新的 idempotencyKey 重新询问",
  "nobody answered in time": "无人及时答复",
  "nobody answered": "无人答复",
  "cancelled by {name}": "{name} 已取消",
  "cancelled: {reason}": "已取消：{reason}",
  "the caller was revoked": "调用方已被撤销",
  "the caller was bound to a project": "调用方已绑定到项目",
  "the user was disabled": "用户已被停用",
  "the user was removed from the project": "用户已被移出项目",
  "the user's group was removed from the project": "用户所在的组已被移出项目",
  "the user left the project's groups": "用户已不在项目的任何组中",
  "the project was deleted": "项目已被删除",
  "a tool server of this name was registered or deleted": "同名的工具服务器已被注册或删除",
  "its run ended": "所属的运行已结束",
  "its run was cancelled": "所属的运行已取消",
  "this user is disabled; ask an admin": "此用户已被停用；请联系管理员",
  "caller {caller} is unknown or revoked": "调用方 {caller} 不存在或已被撤销",
  "there is no project {project}": "项目 {project} 不存在",
  "the caller's owner is not a member of project {project}; an admin can add them":
    "调用方的所有者不是项目 {project} 的成员；管理员可以添加",
  "the user attached it to this run": "用户把它附加到了本次运行",
  "an evaluation changes nothing": "试算不会改变任何内容",
  "the call names nothing to check": "此调用没有可检查的内容",
  "a person approved the fetch that this connection is for": "此连接所属的获取操作已获人工批准",
  "{reason}; it has too many parts to list them all, so read the whole line":
    "{reason}；组成部分太多，无法全部列出，请阅读完整的命令行",
  "it has too many parts to list them all, so read the whole line": "组成部分太多，无法全部列出，请阅读完整的命令行",
  "{reason}; a mask in its arguments hides more than a plain secret, and what is hidden would be sent too":
    "{reason}；参数中被遮盖的内容不只是普通的机密，这些内容也会一并发送",
  "a mask in its arguments hides more than a plain secret, and what is hidden would be sent too":
    "参数中被遮盖的内容不只是普通的机密，这些内容也会一并发送",
  "{reason}; its arguments are too long to show whole, and what is left out would be sent too":
    "{reason}；参数太长，无法完整显示，未显示的部分也会一并发送",
  "its arguments are too long to show whole, and what is left out would be sent too":
    "参数太长，无法完整显示，未显示的部分也会一并发送",

  "it ran with no check": "未经检查就已运行",
  "what ran is not what was checked": "实际运行的内容与检查的内容不符",
  "it ran as allowed": "已按许可运行",
  "it ran while its request was pending": "在请求尚待答复时就已运行",
  "it ran after its request had expired or was cancelled": "在请求过期或取消后仍然运行",
  "it ran after a denial": "被拒绝后仍然运行",

  "line {count}: {reason}": "第 {count} 行：{reason}",
  "the {result} rule for {quoted} never decides: the earlier {other} rule for {earlier} hides it":
    "针对 {quoted} 的 {result} 规则永远不会生效：它被前面针对 {earlier} 的 {other} 规则遮蔽",
  "until {time}, the ALLOWED rule for {allow} overrides the enforced DENIED rule for {deny}, which stands after it":
    "在 {time} 之前，针对 {allow} 的允许规则会覆盖排在其后、针对 {deny} 的强制拒绝规则",
  'the {result} rule for "{prefix}" has expired': '针对 "{prefix}" 的 {result} 规则已过期',
  "a secret was masked in the log, so the masked text was decided": "日志中的机密已被遮盖，因此判定的是遮盖后的文本",
  "long arguments were cut in the log, so what is left of them was decided":
    "过长的参数在日志中已被截断，因此判定的是剩余部分",
  "the log does not keep a hosted run's folders or resolved addresses, so its check was decided without them":
    "日志不保存托管运行的目录和解析出的地址，因此判定时没有用到它们",
  "the log does not keep what a hook saw on its machine (the home, links and scratch space), so a check that went by it is listed only if a rule of the draft denies it or asks":
    "日志不保存钩子在本机看到的内容（主目录、链接和临时空间），因此依赖这些内容的检查只在草稿规则拒绝或询问时才会列出",
};
