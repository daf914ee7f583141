import { z } from "zod";
import { startServer, type TestServer } from "@/lib/testing/server";
import { until } from "../until";

const usage = z.object({ queries: z.number(), cpuMs: z.number(), heapUsed: z.number(), rss: z.number() });

export type Usage = z.infer<typeof usage>;

export function startProbedServer(): Promise<TestServer> {
  return startServer({ env: { NODE_OPTIONS: `--expose-gc --import ${new URL("probe.mjs", import.meta.url)}` } });
}

export async function usageOf(server: TestServer, { collected = false } = {}): Promise<Usage> {
  const seen = server.output().length;
  const report = (): string | undefined => /^probe (.+)\n/m.exec(server.output().slice(seen))?.[1];
  process.kill(server.pid, collected ? "SIGWINCH" : "SIGUSR2");
  await until("the server's report", async () => report() !== undefined);
  return usage.parse(JSON.parse(report() ?? ""));
}
