"use client";

import { type KeyboardEvent, useEffect, useRef } from "react";
import { useUnits } from "../units";
import { type Layout, stepFrom } from "./lay-out";
import { canCollapse, type Folding } from "./use-folding";

type Press = KeyboardEvent<HTMLElement>;

function isForTree({ target, altKey, ctrlKey, metaKey }: Press): boolean {
  const isOnControl = target instanceof Element && target.closest(".react-flow__panel") !== null;
  return !(altKey || ctrlKey || metaKey || isOnControl);
}

/** The canvas's key handler. The selection is the cursor, since a node that is out of view has no element to focus. */
export function useKeys(layout: Layout, folding: Folding): (press: Press) => void {
  const { tree, selectedNode, select } = useUnits();
  // The address follows a key a moment later, and the next key must not start from where the last one did.
  const cursor = useRef("");
  useEffect(() => {
    cursor.current = selectedNode?.id ?? "";
  }, [selectedNode?.id]);

  function moveTo(id: string): void {
    cursor.current = id;
    select(id);
  }

  function actionFor(key: string): (() => void) | undefined {
    const from = layout.spots.get(cursor.current);
    if (from === undefined) {
      return key.startsWith("Arrow") ? () => moveTo(tree.top.id) : undefined;
    }
    if (key === "Enter" || key === " ") {
      return () => canCollapse(from.node) && folding.toggle(from.node);
    }
    const next = key === "Escape" ? "" : stepFrom(layout, from, key)?.id;
    return next === undefined ? undefined : () => moveTo(next);
  }

  return (press) => {
    const action = isForTree(press) && actionFor(press.key);
    if (action) {
      press.preventDefault();
      // A card that was clicked holds the focus, and would lose it on leaving the view.
      press.currentTarget.focus({ preventScroll: true });
      action();
    }
  };
}
