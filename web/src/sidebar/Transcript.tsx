import { type ReactNode, useEffect, useRef } from "react";
import { useMessages } from "../i18n";
import { messages } from "./messages";

const nearEnd = 60;
const gapAboveAsk = 8;
/** In a lower frame, a subject that stays in sight could cover its card's buttons. */
const roomyHeight = 240;

/** The end, or the top of an ask that does not fit above it: what it asks for comes before its buttons. */
function furthest(frame: HTMLElement): number {
  const ask = frame.querySelector("[data-awaited]");
  if (!ask) return frame.scrollHeight;
  return frame.scrollTop + ask.getBoundingClientRect().top - frame.getBoundingClientRect().top - gapAboveAsk;
}

/** Follows a growing conversation, unless the reader has scrolled up. */
export function Transcript({ children }: { children: ReactNode }): ReactNode {
  const t = useMessages(messages);
  const frame = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const [outer, inner] = [frame.current, content.current];
    if (!outer || !inner) return;
    // How far it has been scrolled for the reader. Whoever is there, or further down, is following.
    let reached = 0;
    const observer = new ResizeObserver(() => {
      outer.toggleAttribute("data-roomy", outer.clientHeight >= roomyHeight);
      const end = outer.scrollHeight - outer.clientHeight;
      const following = outer.scrollTop > Math.min(reached, end) - nearEnd;
      reached = Math.min(furthest(outer), end);
      if (following && reached > outer.scrollTop) outer.scrollTop = reached;
    });
    observer.observe(inner);
    observer.observe(outer);
    return () => observer.disconnect();
  }, []);

  return (
    <div ref={frame} className="sidebar-scroll" role="log" aria-label={t.transcript} tabIndex={0}>
      <div ref={content} className="stack">
        {children}
      </div>
    </div>
  );
}
