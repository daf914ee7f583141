"use client";

import { useEffect } from "react";
import { registerWorker } from "./this-device";

/** Gives an installed Reins its offline page. Every other page works the same in a browser that refuses the worker. */
export function ServiceWorker(): null {
  useEffect(() => {
    if ("serviceWorker" in navigator) {
      registerWorker().catch(() => {});
    }
  }, []);
  return null;
}
