import { type RefObject, useEffect, useState } from "react";

const settleMs = 800;

/**
 * False for a moment after a card appears or moves, when a key or a click can only have been meant for another.
 * It moves when its place in its list changes, or when anything above it grows or shrinks.
 */
export function useSettled(card: RefObject<HTMLElement | null>, position: number): boolean {
  const [settledAt, setSettledAt] = useState<number>();
  useEffect(() => {
    const element = card.current;
    if (!element) return;
    const wait = (): number => setTimeout(() => setSettledAt(position), settleMs);
    let timer = wait();
    let top = element.offsetTop;
    const observer = new ResizeObserver(() => {
      if (element.offsetTop === top) return;
      top = element.offsetTop;
      setSettledAt(undefined);
      clearTimeout(timer);
      timer = wait();
    });
    for (let outer = element.parentElement; outer; outer = outer.parentElement) observer.observe(outer);
    return () => {
      observer.disconnect();
      clearTimeout(timer);
      setSettledAt(undefined);
    };
  }, [card, position]);
  return settledAt === position;
}
