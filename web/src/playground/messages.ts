import { defineMessages } from "../i18n";

export const messages = defineMessages({
  en: {
    title: "Playground",
    examples: "Examples",
    choose: "Open an example…",
    signedInAs: (name: string) => `Signed in as ${name}`,
  },
  zh: { title: "API 调试台", examples: "示例", choose: "打开示例…", signedInAs: (name) => `当前身份：${name}` },
});
