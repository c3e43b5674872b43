import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useMessages } from "../i18n";
import { Empty } from "../ui";
import { messages } from "./messages";

export function NotFound(): ReactNode {
  const t = useMessages(messages);
  return (
    <Empty icon={Compass} title={t.notFound}>
      <Link to="/inbox">{t.toInbox}</Link>
    </Empty>
  );
}
