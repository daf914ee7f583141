import { DBOS } from "@dbos-inc/dbos-sdk";
import { timed } from "../comparison";
import { CONCURRENCY, type Engine, type Outputs, type Stages, type Task } from "../graph/stages";
import { ask } from "./ask";

const QUEUE = "tasks";
const POLL_MS = 10;

/** Each graph is a workflow, and each of its tasks a queued workflow with the model call as its one step. */
export async function dbos(
  modelUrl: string,
  systemDatabaseUrl: string,
): Promise<{ engine: Engine; stop(): Promise<void> }> {
  const perform = DBOS.registerWorkflow(
    (task: Task, known: Outputs) => DBOS.runStep(() => ask(modelUrl, task, known), { name: "ask" }),
    { name: "task" },
  );
  const runGraph = DBOS.registerWorkflow(
    async (stages: Stages): Promise<Outputs> => {
      const outputs: Outputs = {};
      for (const tasks of stages) {
        const started = [];
        for (const task of tasks) {
          started.push({ task, handle: await DBOS.startWorkflow(perform, { queueName: QUEUE })(task, outputs) });
        }
        for (const { task, handle } of started) {
          outputs[task.id] = await handle.getResult({ pollingIntervalMs: POLL_MS });
        }
      }
      return outputs;
    },
    { name: "graph" },
  );
  DBOS.setConfig({ name: "bench", systemDatabaseUrl, logLevel: "error" });
  await DBOS.launch();
  await DBOS.registerQueue(QUEUE, { workerConcurrency: CONCURRENCY, minPollingIntervalMs: POLL_MS });
  return {
    engine: (stages, copies) => timed(() => Promise.all(Array.from({ length: copies }, () => runGraph(stages)))),
    stop: () => DBOS.shutdown(),
  };
}
