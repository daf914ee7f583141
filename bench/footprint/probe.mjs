// Loaded into the server ahead of Reins. SIGUSR2 prints what the process has used, and SIGWINCH collects garbage first.
import { Database } from "../sqlite.mjs";

const statement = Object.getPrototypeOf(new Database(":memory:").prepare("SELECT 1"));
let queries = 0;

for (const method of ["all", "run"]) {
  statement[method] = new Proxy(statement[method], {
    apply(...call) {
      queries += 1;
      return Reflect.apply(...call);
    },
  });
}

function report() {
  const { user, system } = process.cpuUsage();
  const { heapUsed, rss } = process.memoryUsage();
  console.log(`probe ${JSON.stringify({ queries, cpuMs: (user + system) / 1000, heapUsed, rss })}`);
}

process.on("SIGUSR2", report);
process.on("SIGWINCH", () => {
  globalThis.gc?.();
  report();
});
