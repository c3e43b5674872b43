import { createContext, useContext } from "react";

export type Language = "en" | "zh";
export type Messages<T> = Record<Language, T>;

export const languageTags: Record<Language, string> = { en: "en", zh: "zh-CN" };
export const LanguageContext = createContext<Language>("en");

/** The Chinese messages must have the shape of the English ones, so a missing key does not compile. */
export function defineMessages<T>(messages: { en: T; zh: NoInfer<T> }): Messages<T> {
  return messages;
}

export function useMessages<T>(messages: Messages<T>): T {
  return messages[useContext(LanguageContext)];
}

export function languageOf(tag: string): Language {
  return tag.toLowerCase().startsWith("zh") ? "zh" : "en";
}

export interface Format {
  dateTime: (time: string | number) => string;
  time: (time: string | number) => string;
  number: (value: number) => string;
  list: (items: string[]) => string;
}

function formatFor(tag: string): Format {
  const dateTime = new Intl.DateTimeFormat(tag, { dateStyle: "medium", timeStyle: "short" });
  const time = new Intl.DateTimeFormat(tag, { timeStyle: "short" });
  const number = new Intl.NumberFormat(tag);
  const list = new Intl.ListFormat(tag);
  return {
    dateTime: (value) => dateTime.format(new Date(value)),
    time: (value) => time.format(new Date(value)),
    number: (value) => number.format(value),
    list: (items) => list.format(items),
  };
}

const formats: Messages<Format> = { en: formatFor(languageTags.en), zh: formatFor(languageTags.zh) };

export function useFormat(): Format {
  return useMessages(formats);
}
