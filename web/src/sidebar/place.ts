import { useEffect, useState } from "react";
import { useApi } from "../api";
import { useViewer } from "../session/viewer";

/** The agent and profile that are chosen, and their conversation once it has begun. */
export interface Place {
  agentId: string;
  /** A Choice's key. */
  key: string;
  conversationId?: string;
}

// A tab keeps its own conversation, and a new tab starts from the one that was opened last.
const stores = ["sessionStorage", "localStorage"] as const;

/** A browser can block storage, or have it full. Then the conversation lasts as long as the page. */
function attempt<Result>(reach: () => Result): Result | undefined {
  try {
    return reach();
  } catch {
    return undefined;
  }
}

function read(name: string): Place | undefined {
  const text = stores.map((store) => attempt(() => window[store].getItem(name))).find(Boolean);
  const place = attempt(() => JSON.parse(text ?? "") as Place | null);
  // With no conversation to go back to, the user's default profile is chosen.
  return typeof place?.conversationId === "string" ? place : undefined;
}

/** Where the user is in the sidebar. It outlasts a reload, apart for each server and user, and holds only ids. */
export function usePlace(): [Place | undefined, (place: Place) => void] {
  const name = `gatehouse.conversation ${useApi().endpoint} ${useViewer().id}`;
  const [place, setPlace] = useState(() => read(name));
  useEffect(() => {
    for (const store of stores) attempt(() => window[store].setItem(name, JSON.stringify(place ?? null)));
  }, [name, place]);
  return [place, setPlace];
}
