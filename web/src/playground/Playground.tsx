import "graphiql/style.css";
import "./playground.css";
import { StorageContextProvider, useEditorContext, useExecutionContext, useStorage } from "@graphiql/react";
import type { Storage } from "@graphiql/toolkit";
import { GraphiQL } from "graphiql";
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { createPortal, flushSync } from "react-dom";
import { useApi } from "../api";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import { useViewer } from "../session/viewer";
import { useStored } from "../shell/stored";
import { revealed, SelectField } from "../ui";
import { fetcherFor } from "./fetcher";
import { messages } from "./messages";
import { storageFor } from "./storage";

const examples = Object.values(
  import.meta.glob<string>("./examples/*.graphql", { query: "?raw", import: "default", eager: true }),
).map((source) => ({ value: source, label: /^(?:query|mutation|subscription) (\w+)/m.exec(source)?.[1] ?? "" }));

export default function Playground(): ReactNode {
  const api = useApi();
  const storage = useMemo(() => storageFor(api), [api]);
  return (
    <StorageContextProvider storage={storage}>
      <Editor storage={storage} />
    </StorageContextProvider>
  );
}

function Editor({ storage }: { storage: Storage }): ReactNode {
  const t = useMessages(messages);
  const api = useApi();
  const viewer = useViewer();
  const [theme] = useStored("theme");
  const [examplesSlot, setExamplesSlot] = useState<HTMLElement | null>(null);
  const { unreachable } = useMessages(common);
  const { fetcher, close } = useMemo(() => fetcherFor(api, unreachable), [api, unreachable]);
  useEffect(() => close, [close]);
  // GraphiQL keeps its storage in a global, which for one render is still the last user's.
  if (useStorage().storage !== storage) return null;
  return (
    <div className="playground">
      <div className="playground-bar row">
        <h1>{t.title}</h1>
        <p className="hint grow">{t.signedInAs(revealed(viewer.name ?? viewer.id))}</p>
        <div ref={setExamplesSlot} />
      </div>
      <GraphiQL
        fetcher={fetcher}
        storage={storage}
        defaultQuery={examples[0]?.value}
        forcedTheme={theme === "light" || theme === "dark" ? theme : "system"}
        showPersistHeadersSettings={false}
      >
        {/* These need GraphiQL's editor, which only its children can reach. */}
        <GraphiQL.Logo>
          <StopOnLeaving />
          {examplesSlot && createPortal(<Examples />, examplesSlot)}
        </GraphiQL.Logo>
      </GraphiQL>
    </div>
  );
}

/** GraphiQL writes a result into whichever tab is open, and lets an operation run on when a tab is added. */
function StopOnLeaving(): ReactNode {
  const { tabs, activeTabIndex } = useEditorContext({ nonNull: true });
  const execution = useExecutionContext({ nonNull: true });
  const tabId = tabs[activeTabIndex]?.id;
  const lastTabId = useRef(tabId);
  useLayoutEffect(() => {
    if (lastTabId.current !== tabId) execution.stop();
    lastTabId.current = tabId;
  }, [tabId, execution]);
  return null;
}

function Examples(): ReactNode {
  const t = useMessages(messages);
  const editor = useEditorContext({ nonNull: true });
  const { queryEditor, variableEditor, headerEditor, responseEditor } = editor;

  useEffect(() => {
    const panes = [
      [queryEditor, t.query],
      [variableEditor, t.variables],
      [headerEditor, t.headers],
      [responseEditor, t.result],
    ] as const;
    for (const [pane, label] of panes) {
      pane?.setOption("screenReaderLabel", label);
      pane?.setOption("lineWrapping", true);
    }
  }, [queryEditor, variableEditor, headerEditor, responseEditor, t]);

  if (!queryEditor) return null; // It loads late, and an example chosen before then would be lost.

  function open(source: string): void {
    flushSync(() => editor.addTab());
    queryEditor?.setValue(source);
  }
  return (
    <SelectField<string>
      hideLabel
      label={t.examples}
      value=""
      options={[{ value: "", label: t.choose }, ...examples]}
      onChange={open}
    />
  );
}
