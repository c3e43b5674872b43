import { type ReactNode, useState } from "react";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import { splitAtInvisible } from "./invisible";

function codePoint(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

/** For places that take no markup, such as an option, a label or a notification. */
export function revealed(text: string): string {
  return splitAtInvisible(text)
    .map((piece, index) => (index % 2 === 0 ? piece : `[${codePoint(piece)}]`))
    .join("");
}

interface SafeTextProps {
  text: string;
  /** Monospace and strictly left to right, in the order that a program reads it. */
  code?: boolean;
  /** Longer text is cut here, with a button that says so and shows the rest. */
  limit?: number;
}

/** Text that an agent or a user wrote, with nothing hidden and nothing reordered. */
export function SafeText({ text, code, limit = 2000 }: SafeTextProps): ReactNode {
  const t = useMessages(common);
  const [expanded, setExpanded] = useState(false);
  const characters = text.length > limit ? Array.from(text) : [];
  const hidden = Math.max(0, characters.length - limit);
  const shown = hidden > 0 && !expanded ? characters.slice(0, limit).join("") : text;
  return (
    <>
      <span className={code ? "safe-text safe-code" : "safe-text"}>
        {splitAtInvisible(text, shown.length).map((piece, index) =>
          index % 2 === 0 ? (
            piece
          ) : (
            <mark key={index} className="invisible-character" title={t.hiddenCharacter}>
              {codePoint(piece)}
            </mark>
          ),
        )}
      </span>
      {hidden > 0 && (
        <button type="button" className="cut-marker" aria-expanded={expanded} onClick={() => setExpanded(!expanded)}>
          {expanded ? t.showLess : t.showAll(hidden)}
        </button>
      )}
    </>
  );
}
