import { type ReactNode, useLayoutEffect, useSyncExternalStore } from "react";
import { BrowserRouter } from "react-router";
import { ApiContext } from "../api";
import { LanguageContext, languageOf, languageTags } from "../i18n";
import { session } from "../session/session";
import { SignIn } from "../session/SignIn";
import { WithViewer } from "../session/WithViewer";
import { Loading } from "../ui";
import { Shell } from "./Shell";
import { useStored } from "./stored";

function Screen(): ReactNode {
  const state = useSyncExternalStore(session.subscribe, session.state);
  if (!state) return <Loading />;
  if (!state.api) return <SignIn key={state.epoch} state={state} />;
  return (
    <ApiContext key={state.epoch} value={state.api}>
      <WithViewer>
        <BrowserRouter>
          <Shell config={state.config} />
        </BrowserRouter>
      </WithViewer>
    </ApiContext>
  );
}

export function App(): ReactNode {
  const language = languageOf(useStored("language")[0] ?? navigator.language);
  const [theme] = useStored("theme");
  useLayoutEffect(() => {
    document.documentElement.lang = languageTags[language];
    document.documentElement.dataset.theme = theme ?? "system";
  }, [language, theme]);
  return (
    <LanguageContext value={language}>
      <Screen />
    </LanguageContext>
  );
}
