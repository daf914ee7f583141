// The scripted model, in a process of its own. A reply shows which results the task was given, and which call it was.
import { startModelServer } from "@/lib/testing/model-server";

let calls = 0;

const server = await startModelServer(({ messages }) => {
  const prompt = messages[0]?.text ?? "";
  const task = /Do (task-[\d-]+)/.exec(prompt)?.[1];
  const given = [...prompt.matchAll(/Did (task-[\d-]+)/g)].map(([, id]) => id).sort();
  calls += 1;
  server.requests.length = 0;
  return { text: `Did ${task} after [${given}] in call ${calls}` };
});

process.send?.(server.url);
process.on("disconnect", () => process.exit());
