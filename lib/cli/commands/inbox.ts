import { Command } from "commander";
import { readPages } from "@/lib/base/read-pages";
import { oneLine } from "@/lib/base/text";
import type { InboxItem } from "@/lib/inbox/schema";
import type { Client } from "../client";
import { serverUrl } from "../connection";
import type { Format } from "../show-answer";
import { type Line, print, printJson, quoted, toned } from "../terminal";

/** The decisions that a terminal can make well. The others have a page. */
const nextCommands: Partial<Record<InboxItem["kind"], (id: string) => string>> = {
  review: (id) => `reins approve ${id}`,
  countdown: (id) => `reins proposal hold ${id}`,
  question: (id) => `reins question answer ${id} --answer TEXT`,
  permission: (id) => `reins question answer ${id} --allow (or --no-allow)`,
  landing: (id) => `reins proposal retry ${id}`,
};

export function inboxLines(items: InboxItem[]): Line[] {
  const margin = " ".repeat(items.reduce((widest, { kind }) => Math.max(widest, kind.length), 0) + 2);
  return items.flatMap(({ id, kind, title, reason, url, scripted }, index): Line[] => {
    const next = nextCommands[kind]?.(id);
    return [
      ...(index > 0 ? [""] : []),
      [toned("yellow", kind.padEnd(margin.length)), toned("bold", oneLine(title)), scripted ? " (scripted)" : ""],
      ...quoted(reason, `${margin}│ `),
      ...(next ? [margin + next] : []),
      toned("dim", margin + serverUrl() + url),
    ];
  });
}

async function showInbox(reins: Client, { json }: Format): Promise<void> {
  const items = await readPages(reins.inbox.list);
  if (json) {
    printJson({ items, next_cursor: null, total: items.length });
  } else {
    print(items.length > 0 ? inboxLines(items) : ["Nothing needs you."]);
  }
}

export function inboxCommand(reins: Client): Command {
  return new Command("inbox")
    .description("List all that needs a person, most urgent first")
    .action((_, command: Command) => showInbox(reins, command.optsWithGlobals()));
}
