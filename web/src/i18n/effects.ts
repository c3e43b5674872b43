import { defineMessages } from ".";

/** The words for what a request does. */
export const effects = defineMessages({
  en: {
    lists: { ALLOWED: "What is allowed", ASK_USER: "What asks", DENIED: "What is denied" },
    allowed: (count: number) => (count === 1 ? "1 part is allowed" : `${count} parts are allowed`),
  },
  zh: {
    lists: { ALLOWED: "已允许的部分", ASK_USER: "需要询问的部分", DENIED: "被拒绝的部分" },
    allowed: (count) => `${count} 项已允许`,
  },
});
