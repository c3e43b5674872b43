import { type ReactNode, useContext } from "react";
import { LanguageContext, useMessages } from "../i18n";
import { optionsOf, SelectField } from "../ui";
import { messages } from "./messages";
import { useStored } from "./stored";

export function AppearanceControls(): ReactNode {
  const t = useMessages(messages);
  const language = useContext(LanguageContext);
  const [, setLanguage] = useStored("language");
  const [theme, setTheme] = useStored("theme");
  return (
    <div className="appearance">
      <SelectField<string>
        hideLabel
        label={t.language}
        value={language}
        onChange={setLanguage}
        options={optionsOf({ en: "English", zh: "简体中文" })}
      />
      <SelectField<string>
        hideLabel
        label={t.theme}
        value={theme ?? "system"}
        onChange={setTheme}
        options={optionsOf(t.themes)}
      />
    </div>
  );
}
