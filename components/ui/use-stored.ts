"use client";

import { useMemo, useSyncExternalStore } from "react";
import { toast } from "sonner";
import type { z } from "zod";
import { useActor } from "@/components/api/actor";

/** What the browser had no room for. It lasts until the page is closed. */
const unsaved = new Map<string, string>();

function watchStorage(onChange: () => void): () => void {
  window.addEventListener("storage", onChange);
  return () => window.removeEventListener("storage", onChange);
}

function save(key: string, value: unknown): void {
  unsaved.delete(key);
  try {
    if (value === null) {
      localStorage.removeItem(key);
    } else {
      localStorage.setItem(key, JSON.stringify(value));
    }
  } catch {
    unsaved.set(key, JSON.stringify(value));
    toast.error("The browser has no room to keep this. Send it before you close or reload the page.", { id: key });
  }
  // A browser tells only the other tabs.
  window.dispatchEvent(new StorageEvent("storage", { key }));
}

/** Unsent work that the browser keeps for the signed-in person. Null stands for none, and removes it. */
export function useStored<Value>(
  kind: string,
  id: string,
  schema: z.ZodType<Value>,
): [Value | null, (value: Value | null) => void] {
  const key = `reins.${kind}.${useActor().id}.${id}`;
  const text = useSyncExternalStore(
    watchStorage,
    () => unsaved.get(key) ?? localStorage.getItem(key),
    () => null,
  );
  const value = useMemo(() => schema.safeParse(JSON.parse(text ?? "null")).data ?? null, [schema, text]);
  return [value, (next) => save(key, next)];
}
