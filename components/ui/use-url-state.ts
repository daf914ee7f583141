"use client";

import { useSearchParams } from "next/navigation";

/** A value kept in the address, so that it survives a reload and can be shared. The fallback is left out of it. */
export function useUrlState(param: string, fallback = ""): [string, (value: string) => void] {
  const current = useSearchParams().get(param) ?? fallback;

  function set(value: string): void {
    const url = new URL(window.location.href);
    if (value === fallback) {
      url.searchParams.delete(param);
    } else {
      url.searchParams.set(param, value);
    }
    // Next follows the history API, and asks the server for nothing.
    if (url.href !== window.location.href) {
      window.history.replaceState(null, "", url);
    }
  }

  return [current, set];
}

/** One of a fixed set. Anything else in the address reads as the first. */
export function useUrlChoice<const Choice extends string>(
  param: string,
  choices: readonly [Choice, ...Choice[]],
): [Choice, (choice: Choice) => void] {
  const [value, set] = useUrlState(param, choices[0]);
  return [choices.find((choice) => choice === value) ?? choices[0], set];
}
