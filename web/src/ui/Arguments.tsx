import { type ReactNode, useId, useMemo, useState } from "react";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import { type ArgumentValue, argumentValues } from "./argumentValues";
import { CodeBlock } from "./CodeBlock";
import { SafeText } from "./SafeText";

interface Props {
  /** A JSON object, as the server sent it. */
  text: string | null | undefined;
  /** Cuts sooner, for a list of calls that take no answer. */
  brief?: boolean;
}

/** A function's arguments, one value to a row. Renders nothing for a check that has none. */
export function Arguments({ text, brief = false }: Props): ReactNode {
  const t = useMessages(common);
  const captionId = useId();
  const values = useMemo(() => argumentValues(text ?? ""), [text]);
  if (!text) return null;
  if (values?.length === 0) return <p className="hint">{t.noArguments}</p>;
  return (
    <figure className="stack tight" aria-labelledby={captionId}>
      <figcaption id={captionId} className="hint">
        {t.arguments}
      </figcaption>
      {values ? <Values values={values} brief={brief} /> : <CodeBlock text={text} />}
    </figure>
  );
}

const rowsPerPress = 2000;
const isLong = (text: string, limit: number): boolean => text.length > limit || text.includes("\n");

function Values({ values, brief }: { values: ArgumentValue[]; brief: boolean }): ReactNode {
  const t = useMessages(common);
  const [rows, setRows] = useState(brief ? 6 : 100);
  return (
    <div className="arguments">
      <dl>
        {values.slice(0, rows).map(({ path, text, isString }, index) => (
          <div key={index} className={isLong(path, 20) || isLong(text, 60) ? "argument-long" : undefined}>
            <dt>
              <SafeText code text={path} />
            </dt>
            <dd className={isString ? "argument-string" : undefined}>
              <SafeText code text={text} limit={brief ? 300 : undefined} />
            </dd>
          </div>
        ))}
      </dl>
      {values.length > rows && (
        <button type="button" className="cut-marker" onClick={() => setRows(rows + rowsPerPress)}>
          {t.moreValues(values.length - rows)}
        </button>
      )}
    </div>
  );
}
