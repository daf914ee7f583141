import { setMaxListeners } from "node:events";
import path from "node:path";
import { Annotation, Send, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { newId } from "@/lib/base/ids";
import { scratchFolder } from "@/lib/testing/repository";
import { timed } from "../comparison";
import { CONCURRENCY, type Engine, type Outputs, type Stages, type Task } from "../graph/stages";
import { Database } from "../sqlite.mjs";
import { ask } from "./ask";

const State = Annotation.Root({
  outputs: Annotation<Outputs>({ reducer: (known, added) => ({ ...known, ...added }), default: () => ({}) }),
});

type Graph = StateGraph<typeof State.spec, typeof State.State, typeof State.Update, string>;

/** The first stage fans out by `Send`, as LangGraph's map-reduce does. Each later task is a node. */
function graphOf(stages: Stages, modelUrl: string): Graph {
  const perform = async (task: Task, known: Outputs): Promise<typeof State.State> => ({
    outputs: { [task.id]: await ask(modelUrl, task, known) },
  });
  const graph: Graph = new StateGraph(State);
  const [first = [], ...later] = stages;
  graph.addNode("first", (task: Task) => perform(task, {}));
  graph.addConditionalEdges(START, () => first.map((task) => new Send("first", task)), ["first"]);
  let previous = ["first"];
  for (const tasks of later) {
    for (const task of tasks) {
      graph.addNode(task.id, ({ outputs }) => perform(task, outputs));
      graph.addEdge(previous, task.id);
    }
    previous = tasks.map(({ id }) => id);
  }
  return graph;
}

export function langGraph(modelUrl: string): Engine {
  // Every task in flight listens to one signal, and Node would warn of a leak.
  setMaxListeners(0);
  const database = new Database(path.join(scratchFolder(), "checkpoints.db"));
  database.pragma("journal_mode = WAL");
  database.pragma("synchronous = FULL");
  const checkpointer = new SqliteSaver(database);
  return (stages, copies) =>
    timed(() => {
      const graph = graphOf(stages, modelUrl).compile({ checkpointer });
      const options = { durability: "sync", maxConcurrency: CONCURRENCY, recursionLimit: stages.length + 1 } as const;
      const invoke = async (): Promise<Outputs> =>
        (await graph.invoke({ outputs: {} }, { ...options, configurable: { thread_id: newId("thread") } })).outputs;
      return Promise.all(Array.from({ length: copies }, invoke));
    });
}
