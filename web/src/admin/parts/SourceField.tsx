import { type ComponentProps, type ReactNode, useEffect, useRef } from "react";
import { useMessages } from "../../i18n";
import { revealed, SafeText, TextArea } from "../../ui";
import { messages } from "../messages";

interface Position {
  line: number;
  column?: number;
}

/** The server names a place in CEL or YAML as "line 2, column 7", or by the line alone. */
function positionIn(error: Error | undefined): Position | undefined {
  const found = error && /\bline (\d+)(?:,? column (\d+))?/.exec(error.message);
  return found ? { line: Number(found[1]), column: found[2] ? Number(found[2]) : undefined } : undefined;
}

/** Columns count characters, and a string's indexes count UTF-16 units. */
function splitAt(line: string, column: number): [before: string, at: string, after: string] {
  const characters = Array.from(line);
  return [characters.slice(0, column - 1).join(""), characters[column - 1] ?? "", characters.slice(column).join("")];
}

/** An editor for CEL or YAML that puts the caret on the server's error. Clear the error when the text changes. */
export function SourceField({
  error,
  ...field
}: ComponentProps<typeof TextArea> & { error: Error | undefined }): ReactNode {
  const t = useMessages(messages);
  const ref = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    const position = positionIn(error);
    const area = ref.current;
    if (!position || !area) return;
    const lines = area.value.split("\n");
    const start = lines.slice(0, position.line - 1).reduce((length, line) => length + line.length + 1, 0);
    const caret = start + splitAt(lines[position.line - 1] ?? "", position.column ?? 1)[0].length;
    area.setSelectionRange(caret, caret);
    area.focus();
  }, [error]);

  const position = positionIn(error);
  const line = position && field.value.split("\n")[position.line - 1];
  const [before, at, after] = position?.column ? splitAt(line ?? "", position.column) : ["", line ?? "", ""];
  return (
    <div className="stack tight">
      <TextArea mono ref={ref} autoCapitalize="off" aria-invalid={position && true} {...field} />
      {position && line !== undefined && (
        <figure className="code-block source-error">
          <figcaption className="hint nowrap">{t.place(position.line, position.column)}</figcaption>
          <div className="grow">
            <SafeText code text={before} />
            <mark className="safe-text safe-code">{revealed(at) || " "}</mark>
            <SafeText code text={after} />
          </div>
        </figure>
      )}
    </div>
  );
}
