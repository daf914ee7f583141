import { Command } from "commander";
import { z } from "zod";
import { readAgentFile } from "@/lib/agents/read-definition";
import type { SavedAgent } from "@/lib/agents/schema";
import { isReinsError, ReinsError } from "@/lib/base/errors";
import { shortHash } from "@/lib/base/hashes";
import { slug } from "@/lib/base/ids";
import type { Client } from "../client";
import { readText, valueRead } from "../read-file";
import type { Format } from "../show-answer";
import { print, printJson, remark, toned } from "../terminal";

type AgentFile = { file: string; id: string; yaml: string };

type Applied = SavedAgent & { file: string; change: "created" | "updated" | "unchanged" };

/** The rest is the server's to judge, whose version may not be this one. */
const named = z.object({ id: slug });

async function readAgentFiles(files: string[]): Promise<AgentFile[]> {
  const read = new Map<string, AgentFile>();
  for (const file of new Set(files)) {
    const yaml = await readText(file);
    const { id } = valueRead(file, readAgentFile(yaml, { schema: named }));
    const twin = read.get(id);
    if (twin) {
      throw new ReinsError("invalid_input", `${twin.file} and ${file} both define "${id}". Change one of the ids.`);
    }
    read.set(id, { file, id, yaml });
  }
  return [...read.values()];
}

async function apply(reins: Client, { file, id, yaml }: AgentFile): Promise<Applied> {
  const before = await reins.agents.get({ id }).catch((error: unknown) => {
    return isReinsError(error) && error.code === "not_found" ? null : Promise.reject(error);
  });
  const saved = await reins.agents.save({ id, yaml }).catch((error: unknown) => {
    throw isReinsError(error) ? new ReinsError(error.code, `${file}: ${error.message}`) : error;
  });
  const change = before?.revision === saved.revision ? "unchanged" : "updated";
  return { ...saved, file, change: before ? change : "created" };
}

async function applyAll(reins: Client, files: string[], { json }: Format): Promise<void> {
  const items: Applied[] = [];
  for (const agentFile of await readAgentFiles(files)) {
    const applied = await apply(reins, agentFile);
    const { file, id, change, revision, warnings } = applied;
    items.push(applied);
    if (!json) {
      print([[toned("bold", id), `: ${change}, revision ${shortHash(revision)}`]]);
      remark(warnings.map((warning) => toned("yellow", `${file}: ${warning}`)));
    }
  }
  if (json) {
    printJson({ items });
  }
}

export function applyAgentsCommand(reins: Client): Command {
  return new Command("apply")
    .description("Save agents from their YAML files, in order, and stop at the first that is refused")
    .argument("<file...>", 'One agent each. "-" is standard input')
    .action((files: string[], _, command: Command) => applyAll(reins, files, command.optsWithGlobals()));
}
