import { type RefObject, useEffect, useRef } from "react";
import { isShortcut } from "./keys";
import type { Request } from "./operations";
import { byAge } from "./pending";

interface Choice {
  /** For the element that holds a card for each request, in order. */
  list: RefObject<HTMLDivElement | null>;
  onChosen: (request: Request) => void;
}

/** J and K. An answer leaves no card chosen, so that a second press hits nothing, but they go on from its place. */
export function useChoice(requests: Request[]): Choice {
  const list = useRef<HTMLDivElement>(null);
  const lastChosen = useRef<Request>(undefined);

  useEffect(() => {
    function resumeAt(cards: HTMLElement[], step: number): number {
      const place = lastChosen.current;
      if (!place) return cards.findIndex((card) => card.getBoundingClientRect().bottom > 0);
      return step > 0
        ? requests.findIndex((request) => byAge(request, place) >= 0)
        : Math.max(
            0,
            requests.findLastIndex((request) => byAge(request, place) <= 0),
          );
    }

    function move(event: KeyboardEvent): void {
      const step = isShortcut(event, "j") ? 1 : isShortcut(event, "k") ? -1 : 0;
      if (step === 0) return;
      const cards = [...(list.current?.querySelectorAll("article") ?? [])];
      const current = cards.findIndex((card) => card.contains(document.activeElement));
      // With nothing further down, the index is -1, and so the last card.
      (current < 0 ? cards.at(resumeAt(cards, step)) : cards[current + step])?.focus();
    }
    addEventListener("keydown", move);
    return () => removeEventListener("keydown", move);
  }, [requests]);

  return { list, onChosen: (request) => void (lastChosen.current = request) };
}
