import { existsSync } from "node:fs";
import path from "node:path";
import { presets } from "@/lib/agents/harnesses/presets";
import type { Harness } from "@/lib/agents/harnesses/schema";
import { found } from "@/lib/base/errors";

/** The package's own `bin` is filled in by an install script, and those are not run. */
export const OPENCODE = path.join(
  import.meta.dirname,
  `node_modules/opencode-${process.platform}-${process.arch}/bin/opencode`,
);

export const hasOpenCode = existsSync(OPENCODE);

/** The preset, with a scripted model as its only provider. `config` adds to OpenCode's configuration. */
export function openCodeOn(modelUrl: string, config: object = {}): Harness {
  const { harness } = found(
    presets.find(({ id }) => id === "opencode"),
    "preset",
    "opencode",
  );
  const scripted = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: modelUrl, apiKey: "{env:MODEL_KEY}" },
    models: { coder: { cost: { input: 1, output: 10 }, limit: { context: 200_000, output: 8192 } } },
  };
  const env = {
    ...harness.env,
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { scripted }, model: "scripted/coder", ...config }),
    // It looks for plugins in a registry as it starts, and this one has none.
    npm_config_registry: new URL("/registry", modelUrl).href,
  };
  return { ...harness, command: [OPENCODE, ...harness.command.slice(1)], env };
}
