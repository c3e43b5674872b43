import { type RefObject, useLayoutEffect, useRef, useState } from "react";

const settleMs = 800;

export interface Stillness {
  /** False for a moment after the element appears or the page shifts it, when a press was meant for something else. */
  still: boolean;
  /** Like `still`, but measured now: a press can come before the page has reported a shift. */
  isStill: () => boolean;
  /** Whether the person has scrolled it in the last moment. */
  isScrolling: () => boolean;
}

type Watcher = Omit<Stillness, "still"> & { stop: () => void };

/** Nearest first, and on through the embedded sidebar's shadow root. */
function ancestorsOf(node: Node): Element[] {
  const parent = node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement;
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

function watch(element: HTMLElement, onChange: (still: boolean) => void): Watcher {
  const ancestors = ancestorsOf(element);
  const measure = (): { top: number; layout: string } => ({
    top: Math.round(element.getBoundingClientRect().top),
    // Not scrollHeight, which a turning spinner changes.
    layout: [element.offsetTop, ...ancestors.map((outer) => outer.clientHeight)].join(),
  });
  let last = measure();
  let shifting: number | undefined;
  let scrolling: number | undefined;

  function shift(): void {
    clearTimeout(shifting);
    onChange(false);
    shifting = setTimeout(() => {
      shifting = undefined;
      onChange(true);
    }, settleMs);
  }

  // The place on screen counts, not that in the page: when a page that is scrolled to its end shrinks, all of it slides.
  function look(): void {
    const before = last;
    last = measure();
    if (last.top === before.top) return;
    if (last.layout !== before.layout) return shift();
    clearTimeout(scrolling);
    scrolling = setTimeout(() => (scrolling = undefined), settleMs);
  }

  const observer = new ResizeObserver(look);
  ancestors.forEach((outer) => observer.observe(outer));
  const roots = new Set([document, element.getRootNode()]);
  roots.forEach((root) => root.addEventListener("scroll", look, true));
  shift();
  return {
    isStill() {
      look();
      return shifting === undefined;
    },
    isScrolling() {
      look();
      return scrolling !== undefined;
    },
    stop() {
      observer.disconnect();
      roots.forEach((root) => root.removeEventListener("scroll", look, true));
      [shifting, scrolling].forEach((timer) => clearTimeout(timer));
    },
  };
}

export function useStillness(element: RefObject<HTMLElement | null>): Stillness {
  const [still, setStill] = useState(false);
  const watcher = useRef<Watcher>(undefined);
  useLayoutEffect(() => {
    if (!element.current) return;
    watcher.current = watch(element.current, setStill);
    return watcher.current.stop;
  }, [element]);
  return {
    still,
    isStill: () => watcher.current?.isStill() ?? false,
    isScrolling: () => watcher.current?.isScrolling() ?? false,
  };
}

/** Whether the element's first line is on screen, with nothing over it. */
export function isInView(element: Element): boolean {
  const { left, top, width, height } = element.getBoundingClientRect();
  const root = element.getRootNode() as Document | ShadowRoot;
  return element.contains(root.elementFromPoint(left + width / 2, top + Math.min(height / 2, 16)));
}
