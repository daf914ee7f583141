import path from "node:path";
import envPaths from "env-paths";
import { z } from "zod";
import { describeIssues } from "@/lib/base/issues";
import { singleton } from "./singleton";

const environment = z.object({
  PORT: z.coerce.number("Give a number from 1 to 65535").int().min(1).max(65_535).default(3000),
  REINS_HOST: z.string().default("127.0.0.1"),
  REINS_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: "Give an http or https URL", abort: true })
    .refine((url) => new URL(url).pathname === "/", "Leave out the path, since Reins needs a host name of its own")
    .optional(),
  REINS_DATA_DIR: z.string().default(envPaths("reins", { suffix: "" }).data),
  REINS_DATABASE_URL: z.never("This version stores its data in SQLite only. Unset it").optional(),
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
  bootstrapToken: string | undefined;
  logLevel: string;
};

export function readConfig(variables: Record<string, string | undefined>): Config {
  const given = Object.entries(variables).filter(([, value]) => value !== "");
  const parsed = environment.safeParse(Object.fromEntries(given));
  if (!parsed.success) {
    throw new Error(describeIssues(parsed.error.issues));
  }
  const { PORT, REINS_HOST, REINS_PUBLIC_URL } = parsed.data;
  const publicUrl = REINS_PUBLIC_URL && new URL(REINS_PUBLIC_URL).origin;
  const localUrl = `http://${reachableHost(REINS_HOST)}:${PORT}`;
  return {
    port: PORT,
    host: REINS_HOST,
    url: publicUrl ?? localUrl,
    publicUrl,
    localUrl,
    dataDir: path.resolve(parsed.data.REINS_DATA_DIR),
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
