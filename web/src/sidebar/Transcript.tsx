import { type ReactNode, useEffect, useRef } from "react";
import { useMessages } from "../i18n";
import { messages } from "./messages";

/** Follows the end of a growing conversation, unless the reader has scrolled up. */
export function Transcript({ children }: { children: ReactNode }): ReactNode {
  const t = useMessages(messages);
  const frame = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const [outer, inner] = [frame.current, content.current];
    if (!outer || !inner) return;
    let lastHeight = 0;
    const observer = new ResizeObserver(() => {
      if (outer.scrollTop + outer.clientHeight > lastHeight - 60) outer.scrollTop = outer.scrollHeight;
      lastHeight = outer.scrollHeight;
    });
    observer.observe(inner);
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
