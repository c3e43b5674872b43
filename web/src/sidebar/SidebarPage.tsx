import "./sidebar.css";
import type { ReactNode } from "react";
import { useQuery } from "../api";
import type { ContextRefInput } from "../gql/graphql";
import { useMessages } from "../i18n";
import { foldersQuery } from "../settings/preferences";
import { messages } from "./messages";
import { Sidebar } from "./Sidebar";

/** With no host app to supply pages, the user's granted folders are the context on offer. */
export default function SidebarPage(): ReactNode {
  const t = useMessages(messages);
  const folders = useQuery(foldersQuery, {}).data?.directoryGrants ?? [];
  const contextRefs = folders.map(({ path, workspace }): ContextRefInput => ({
    kind: "FOLDER",
    ref: path,
    title: workspace ? t.workspace : undefined,
  }));
  return (
    <div className="sidebar-page">
      <h1 className="visually-hidden">{t.title}</h1>
      <Sidebar contextRefs={contextRefs} />
    </div>
  );
}
