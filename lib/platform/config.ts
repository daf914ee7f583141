import path from "node:path";
import envPaths from "env-paths";
import { z } from "zod";
import { describeIssues } from "@/lib/base/issues";
import { limits } from "@/lib/base/limits";
import { singleton } from "@/lib/base/singleton";

const environment = z.object({
  PORT: z.coerce.number("Give a number from 1 to 65535").int().min(1).max(65_535).default(3000),
  REINS_HOST: z.string().default("127.0.0.1"),
  REINS_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: "Give an http or https URL", abort: true })
    .refine((url) => new URL(url).pathname === "/", "Leave out the path, since Reins needs a host name of its own")
    .optional(),
  REINS_DATA_DIR: z.string().default(envPaths("reins", { suffix: "" }).data),
  REINS_KEYS_DIR: z.string().optional(),
  REINS_DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "Give a postgresql:// URL, or unset it for SQLite")
    .optional(),
  REINS_URL: z.url({ protocol: /^https?$/, error: "Give an http or https URL" }).optional(),
  REINS_MAX_RUNS: z.coerce
    .number("Give a whole number")
    .int()
    .min(0)
    .max(limits.concurrentRuns)
    .default(limits.concurrentRuns),
  REINS_LEASE_SECONDS: z.coerce.number("Give a number of seconds").min(1).max(3600).default(15),
  REINS_KEEP_LOGS_DAYS: z.coerce.number("Give a number of days, or 0 to keep them all").min(0).max(36_500).default(90),
  REINS_BOOTSTRAP_TOKEN: z
    .string()
    .min(32, "Use 32 characters or more")
    .regex(/^[!-~]*$/, "Use only ASCII with no spaces, since it travels in a header")
    .optional(),
  REINS_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
});

export type Config = {
  port: number;
  host: string;
  /** Where people reach Reins, with no trailing slash. */
  url: string;
  publicUrl: string | undefined;
  /** Where this machine reaches Reins, past any proxy. */
  localUrl: string;
  dataDir: string;
  keysDir: string;
  databaseUrl: string | undefined;
  /** Where a worker reaches a server. */
  serverUrl: string | undefined;
  maxRuns: number;
  leaseMs: number;
  /** 0 keeps them for good. */
  keepLogsDays: number;
  bootstrapToken: string | undefined;
  logLevel: string;
};

export function readConfig(variables: Record<string, string | undefined>): Config {
  const given = Object.entries(variables).filter(([, value]) => value !== "");
  const parsed = environment.safeParse(Object.fromEntries(given));
  if (!parsed.success) {
    throw new Error(describeIssues(parsed.error.issues));
  }
  const { PORT, REINS_HOST, REINS_PUBLIC_URL, REINS_DATA_DIR, REINS_DATABASE_URL, REINS_MAX_RUNS } = parsed.data;
  if (REINS_MAX_RUNS === 0 && !REINS_DATABASE_URL) {
    throw new Error("REINS_MAX_RUNS: On SQLite there are no workers, so nothing would run. Give 1 or more.");
  }
  const publicUrl = REINS_PUBLIC_URL && new URL(REINS_PUBLIC_URL).origin;
  const localUrl = `http://${reachableHost(REINS_HOST)}:${PORT}`;
  return {
    port: PORT,
    host: REINS_HOST,
    url: publicUrl ?? localUrl,
    publicUrl,
    localUrl,
    dataDir: path.resolve(REINS_DATA_DIR),
    keysDir: path.resolve(/* turbopackIgnore: true */ parsed.data.REINS_KEYS_DIR ?? path.join(REINS_DATA_DIR, "keys")),
    databaseUrl: REINS_DATABASE_URL,
    serverUrl: parsed.data.REINS_URL,
    maxRuns: REINS_MAX_RUNS,
    leaseMs: parsed.data.REINS_LEASE_SECONDS * 1000,
    keepLogsDays: parsed.data.REINS_KEEP_LOGS_DAYS,
    bootstrapToken: parsed.data.REINS_BOOTSTRAP_TOKEN,
    logLevel: parsed.data.REINS_LOG_LEVEL,
  };
}

function reachableHost(host: string): string {
  if (host === "0.0.0.0" || host === "::") {
    return "localhost";
  }
  return host.includes(":") ? `[${host}]` : host;
}

export function config(): Config {
  return singleton("config", () => readConfig(process.env));
}

export function dataPath(...segments: string[]): string {
  return path.join(/* turbopackIgnore: true */ config().dataDir, ...segments);
}

export function keyPath(name: string): string {
  return path.join(/* turbopackIgnore: true */ config().keysDir, name);
}
