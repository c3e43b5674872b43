import { defineMessages } from "../i18n";

export const messages = defineMessages({
  en: {
    title: "Playground",
    examples: "Examples",
    query: "Operation",
    variables: "Variables",
    headers: "Headers",
    result: "Result",
    choose: "Open an example…",
    signedInAs: (name: string) => `Signed in as ${name}`,
  },
  zh: {
    title: "API 调试台",
    examples: "示例",
    query: "操作",
    variables: "变量",
    headers: "请求头",
    result: "结果",
    choose: "打开示例…",
    signedInAs: (name) => `当前身份：${name}`,
  },
});
