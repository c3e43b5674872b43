import type { ReactNode } from "react";
import type { ActionInput } from "../gql/graphql";
import { useMessages } from "../i18n";
import { common } from "../i18n/common";
import { Arguments } from "./Arguments";
import { CodeBlock } from "./CodeBlock";
import { SafeText } from "./SafeText";

/** What a tool call does besides its first action, in full. */
export function FurtherActions({ of }: { of: { also?: ActionInput[] | null; cwd?: string | null } }): ReactNode {
  const t = useMessages(common);
  return of.also?.map(({ permissionType, resource, access, cwd, arguments: given }, index) => (
    <figure key={index} className="stack tight">
      <figcaption className="hint">
        {[t.also, t.permissionType[permissionType], access && t.access[access]].filter(Boolean).join(" · ")}
        {cwd && cwd !== of.cwd && (
          <>
            {" · "}
            <SafeText code text={cwd} />
          </>
        )}
      </figcaption>
      <CodeBlock text={resource} />
      <Arguments text={given} />
    </figure>
  ));
}

/** Says, in a list, that a tool call does more than is shown. */
export function MoreActions({ of }: { of: { also: unknown[] } }): ReactNode {
  const t = useMessages(common);
  return of.also.length > 0 && <span className="hint"> {t.andMore(of.also.length)}</span>;
}
