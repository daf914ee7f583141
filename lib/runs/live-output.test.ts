import { expect, onTestFinished, test, vi } from "vitest";
import { subscribe } from "@/lib/platform/events/bus";
import { LiveOutput } from "./live-output";

test("a listener that comes while a run is quiet hears its text, until that is cleared", () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const output = new LiveOutput("goal", "run");
  output.show("$ npm ci\n");
  vi.advanceTimersToNextTimer();

  const heard = [];
  onTestFinished(subscribe(({ text }) => heard.push(text)));
  vi.advanceTimersToNextTimer();
  output.clear();
  expect(heard).toEqual(["$ npm ci\n", ""]);
  expect(vi.getTimerCount()).toBe(0);
});
