import { config } from "@/lib/platform/config";
import { fromJson } from "@/lib/platform/db/stored";
import type { Message } from "./message";
import type { Post } from "./push";
import { slackAddress } from "./schema";

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Slack looks for no mention, link or formatting in plain text. */
function plain(text: string): object {
  return { type: "section", text: { type: "plain_text", text: escaped(text), emoji: false } };
}

function link(path: string, label: string): object {
  const text = `<${escaped(config().url + path)}|${label}>`;
  return { type: "context", elements: [{ type: "mrkdwn", text, verbatim: true }] };
}

/** Slack parses `text` and links, so those hold only Reins's own words. */
export function slackPost(address: string, { heading, lines, count }: Message): Post {
  const blocks = [
    ...lines.flatMap(({ title, body, url }) => [plain(`${title}\n${body}`), link(url, "Open in Reins")]),
    ...(count > lines.length ? [link("/?scope=everyone", `And ${count - lines.length} more`)] : []),
  ];
  return {
    url: fromJson(slackAddress, address).endpoint,
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ text: heading, blocks, unfurl_links: false, unfurl_media: false }),
  };
}
