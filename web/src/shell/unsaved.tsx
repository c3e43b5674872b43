import { createContext, type ReactNode, useContext, useEffect, useEffectEvent, useRef, useState } from "react";
import { useBlocker } from "react-router";
import { useMessages } from "../i18n";
import { Button, Dialog } from "../ui";
import { messages } from "./messages";

/** One token for each editor on screen that has unsaved edits. */
const editors = new Set<symbol>();

/** While this is true, leaving asks first. */
export function useUnsaved(unsaved: boolean): void {
  useEffect(() => {
    if (!unsaved) return;
    const editor = Symbol();
    const hold = (event: BeforeUnloadEvent): void => event.preventDefault();
    editors.add(editor);
    addEventListener("beforeunload", hold);
    return () => {
      editors.delete(editor);
      removeEventListener("beforeunload", hold);
    };
  }, [unsaved]);
}

type Leave = (step: () => void) => void;
const LeaveContext = createContext<Leave>((step) => step());

/** Takes a step that drops the editors on screen, after asking if one has unsaved edits. Links need none of this. */
export function useLeave(): Leave {
  return useContext(LeaveContext);
}

export function UnsavedGuard({ children }: { children: ReactNode }): ReactNode {
  const t = useMessages(messages);
  const [held, setHeld] = useState<{ step: () => void }>();
  const blocker = useBlocker(
    ({ currentLocation, nextLocation }) => editors.size > 0 && currentLocation.pathname !== nextLocation.pathname,
  );

  function stay(): void {
    setHeld(undefined);
    blocker.reset?.();
  }

  function discard(): void {
    setHeld(undefined);
    held?.step();
    blocker.proceed?.();
  }

  return (
    <LeaveContext value={(step) => (editors.size > 0 ? setHeld({ step }) : step())}>
      {children}
      {(held || blocker.state === "blocked") && (
        <Dialog title={t.unsavedTitle} onClose={stay}>
          <p>{t.unsavedHint}</p>
          <div className="row end">
            <Button onClick={stay}>{t.keepEditing}</Button>
            <Button variant="danger" onClick={discard}>
              {t.discardAndLeave}
            </Button>
          </div>
        </Dialog>
      )}
    </LeaveContext>
  );
}

/** Put in a dialog whose closing may be called off. On Escape the browser would close it before anyone is asked. */
export function HoldOpen({ onEscape }: { onEscape: () => void }): ReactNode {
  const marker = useRef<HTMLSpanElement>(null);
  const escape = useEffectEvent(onEscape);
  useEffect(() => {
    const dialog = marker.current?.closest("dialog");
    if (!dialog) return;
    const mounted = new AbortController();
    function reopen(event: Event): void {
      if (event.target !== dialog || !dialog?.isConnected || dialog.open) return;
      dialog.showModal();
      escape();
    }
    // Not the cancel event, which a second Escape cannot prevent. Capturing puts this before the dialog's own listener.
    dialog.addEventListener("close", reopen, { capture: true, signal: mounted.signal });
    return () => mounted.abort();
  }, []);
  return <span hidden ref={marker} />;
}
