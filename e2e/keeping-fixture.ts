import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { scratchFolder } from "@/lib/testing/repository";

export const reins = (env, ...args) => promisify(execFile)("bin/reins.mjs", args, { env: { ...process.env, ...env } });

/** The exported proofs, once `reins verify` has passed them, less the first line, which is signed anew by each export. */
export async function verifiedChain({ url, token }) {
  const file = path.join(scratchFolder(), "proofs.jsonl");
  const response = await fetch(`${url}/api/v1/proofs/export`, { headers: { authorization: `Bearer ${token}` } });
  const chain = await response.text();
  writeFileSync(file, chain);
  await reins({}, "verify", file);
  return chain.trim().split("\n").slice(1);
}

/** Every item of a list, page after page. */
export async function all(api, route) {
  const items = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await api.get(`${route}?limit=200${cursor && `&cursor=${cursor}`}`);
    items.push(...page.items);
    cursor = page.next_cursor;
  }
  return items;
}
