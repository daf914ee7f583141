"use client";

import { type DOMAttributes, type RefObject, type UIEvent, useEffect, useRef, useState } from "react";

const NEAR_END_PX = 8;
const GESTURE_MS = 200;

type Following = {
  box: RefObject<HTMLElement | null>;
  content: RefObject<HTMLDivElement | null>;
  away: boolean;
  /** For the box. */
  listeners: Pick<DOMAttributes<HTMLElement>, "onScroll" | "onWheel" | "onTouchMove">;
  /** For when a reader opens something, which must not slide out from under them. */
  letGo(): void;
  toEnd(): void;
};

function isAtEnd({ scrollHeight, scrollTop, clientHeight }: HTMLElement): boolean {
  return scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
}

/** Keeps a box at its end while its content grows, unless the reader has scrolled up. */
export function useFollow(): Following {
  const box = useRef<HTMLElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const seenHeight = useRef(0);
  const gestureAt = useRef(Number.NEGATIVE_INFINITY);
  const [away, setAway] = useState(false);

  useEffect(() => {
    const [outer, inner] = [box.current, content.current];
    if (!outer || !inner) {
      return;
    }
    const observer = new ResizeObserver(() => {
      if (following.current) {
        outer.scrollTop = outer.scrollHeight;
      }
      following.current ||= isAtEnd(outer);
      seenHeight.current = outer.scrollHeight;
      setAway(!following.current);
    });
    observer.observe(inner);
    observer.observe(outer);
    return () => observer.disconnect();
  }, []);

  // Content that changes height scrolls the box too, and that is not the reader leaving.
  function onScroll({ currentTarget, timeStamp }: UIEvent<HTMLElement>): void {
    const isReader = currentTarget.scrollHeight === seenHeight.current || timeStamp - gestureAt.current < GESTURE_MS;
    following.current = isAtEnd(currentTarget) || (following.current && !isReader);
    setAway(!following.current);
  }

  function noteGesture({ timeStamp }: UIEvent): void {
    gestureAt.current = timeStamp;
  }

  function letGo(): void {
    following.current = false;
  }

  function toEnd(): void {
    following.current = true;
    box.current?.scrollTo({ top: box.current.scrollHeight });
  }

  const listeners: Following["listeners"] = {
    onScroll,
    onWheel: (event) => event.deltaY < 0 && noteGesture(event),
    onTouchMove: noteGesture,
  };
  return { box, content, away, listeners, letGo, toEnd };
}
