import { type ReactNode, useLayoutEffect, useSyncExternalStore } from "react";
import { createBrowserRouter, RouterProvider } from "react-router";
import { ApiContext } from "../api";
import { LanguageContext, languageOf, languageTags } from "../i18n";
import { session } from "../session/session";
import { SignIn } from "../session/SignIn";
import { WithViewer } from "../session/WithViewer";
import { Loading } from "../ui";
import { Shell } from "./Shell";
import { useStored } from "./stored";
import { UnsavedGuard } from "./unsaved";

function SignedIn(): ReactNode {
  const state = useSyncExternalStore(session.subscribe, session.state);
  return <UnsavedGuard>{state && <Shell config={state.config} />}</UnsavedGuard>;
}

let router: ReturnType<typeof createBrowserRouter> | undefined;

/** Only a data router can hold back a navigation. It is made late, since signing in rewrites the address. */
function theRouter(): NonNullable<typeof router> {
  return (router ??= createBrowserRouter([{ path: "*", Component: SignedIn }]));
}

function Screen(): ReactNode {
  const state = useSyncExternalStore(session.subscribe, session.state);
  if (!state) return <Loading />;
  if (!state.api) return <SignIn key={state.epoch} state={state} />;
  return (
    <ApiContext key={state.epoch} value={state.api}>
      <WithViewer>
        <RouterProvider router={theRouter()} />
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
