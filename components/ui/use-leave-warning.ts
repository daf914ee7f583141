"use client";

import { useEffect } from "react";

/** Asks before a reload or a link throws away unsaved work. */
export function useLeaveWarning(unsaved: boolean): void {
  useEffect(() => {
    if (!unsaved) {
      return;
    }
    const controller = new AbortController();
    const options = { capture: true, signal: controller.signal };
    window.addEventListener("beforeunload", (event) => event.preventDefault(), options);
    // Next follows its own links with no unload, and stops for a prevented click.
    document.addEventListener(
      "click",
      (event) => {
        const leaves = event.target instanceof Element && event.target.closest("a[href^='/']:not([target])");
        if (leaves && !window.confirm("Leave this page? Your unsaved changes will be lost.")) {
          event.preventDefault();
        }
      },
      options,
    );
    return () => controller.abort();
  }, [unsaved]);
}
