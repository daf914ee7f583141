"use client";

import { type RefObject, type UIEvent, useEffect, useRef, useState } from "react";

const NEAR_END_PX = 24;

type Following = {
  box: RefObject<HTMLElement | null>;
  content: RefObject<HTMLDivElement | null>;
  away: boolean;
  onScroll(event: UIEvent<HTMLElement>): void;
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
  const lastTop = useRef(0);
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
      following.current = isAtEnd(outer);
      lastTop.current = outer.scrollTop;
      setAway(!following.current);
    });
    observer.observe(inner);
    return () => observer.disconnect();
  }, []);

  // Content can grow between a scroll and its event, so only a move upwards means that the reader has left the end.
  function onScroll({ currentTarget }: UIEvent<HTMLElement>): void {
    following.current = isAtEnd(currentTarget) || (following.current && currentTarget.scrollTop >= lastTop.current);
    lastTop.current = currentTarget.scrollTop;
    setAway(!following.current);
  }

  function letGo(): void {
    following.current = false;
  }

  function toEnd(): void {
    following.current = true;
    box.current?.scrollTo({ top: box.current.scrollHeight });
  }

  return { box, content, away, onScroll, letGo, toEnd };
}
