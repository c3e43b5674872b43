import type { ReactNode } from "react";
import { useMessages } from "../i18n";
import { reasons } from "../i18n/reasons";
import { SafeText } from "./SafeText";

/** What the server said of a check or a rule, in the page's language. */
export function Reason({ text, limit }: { text: string; limit?: number }): ReactNode {
  return <SafeText text={useMessages(reasons).reason(text)} limit={limit} />;
}
