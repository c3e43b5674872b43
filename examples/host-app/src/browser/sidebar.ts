// All that the page does for the sidebar.
import type { Page } from "../store.js";
import { api } from "./api.js";

interface GatehouseSidebar extends HTMLElement {
  getToken: () => Promise<string>;
  contextRefs: { kind: "PAGE" | "SELECTION"; ref: string; title: string; content: string }[];
}

const sidebar = document.querySelector("gatehouse-sidebar") as GatehouseSidebar;

// Called at the start, and again whenever the token is about to expire or is refused.
sidebar.getToken = () => api("GET", "gatehouse-token");

/** Says what the user can attach. The ref is the id that the app's tools take. */
export function offerContext({ id, title, text }: Page, selected: string): void {
  const excerpt = Array.from(selected).length > 24 ? `${Array.from(selected).slice(0, 24).join("")}…` : selected;
  sidebar.contextRefs = [
    { kind: "PAGE", ref: id, title: title || "Untitled", content: text },
    ...(selected ? [{ kind: "SELECTION", ref: id, title: excerpt, content: selected } as const] : []),
  ];
}

/** An event is only a hint that something may have changed: the app's own store says what. */
export function whenAgentActed(reload: () => void): void {
  sidebar.addEventListener("gatehouse-tool-call-ended", reload);
  sidebar.addEventListener("gatehouse-run-ended", reload);
}
