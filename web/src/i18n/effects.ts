import { defineMessages } from ".";

const englishVerbs: Record<string, string> = {};
const chineseVerbs: typeof englishVerbs = {
  runs: "运行",
  calls: "调用",
  reaches: "访问",
  reads: "读取",
  writes: "写入",
  "reads and writes": "读写",
  "lists the files in": "列出其中的文件",
  "reads the files in": "读取其中的文件",
  "reads all of": "读取全部内容",
  "may restore": "可能还原",
  "may write": "可能写入",
  "changes the files in": "修改其中的文件",
  "moves or replaces": "移动或替换",
  deletes: "删除",
  "adds files to": "向其中添加文件",
  "runs the code in": "运行其中的代码",
  fetches: "获取",
  "fetches anything from": "获取其上的任何内容",
  "sends to": "发送到",
  "reads the service": "读取服务",
  "changes the service": "更改服务",
  "can lose work": "可能丢失工作成果",
  publishes: "对外发布",
  "skips a check": "跳过检查",
  "installs or runs code from elsewhere": "安装或运行外来代码",
  "may run what the line downloads": "可能运行此命令行下载的内容",
  "can reveal secrets": "可能泄露机密",
  "changes a tool's settings or context": "更改工具的设置或上下文",
};

/** The words for what a request does. `verbs` translates the server's English. */
export const effects = defineMessages({
  en: {
    verbs: englishVerbs,
    lists: { ALLOWED: "What is allowed", ASK_USER: "What asks", DENIED: "What is denied" },
    allowed: (count: number) => (count === 1 ? "1 part is allowed" : `${count} parts are allowed`),
  },
  zh: {
    verbs: chineseVerbs,
    lists: { ALLOWED: "已允许的部分", ASK_USER: "需要询问的部分", DENIED: "被拒绝的部分" },
    allowed: (count) => `${count} 项已允许`,
  },
});
