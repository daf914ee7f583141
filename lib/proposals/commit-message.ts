import { clip, oneLine } from "@/lib/base/text";

export type Trailer = [name: string, value: string];

const BODY_CHARS = 8000;

/** A line that git would read as a trailer, a comment or the end of the message, or `git am` as a patch or a mail. */
const MEANINGFUL_TO_GIT = /^(?=[\w-]+\s*:|---|#|diff -|From .*\d:\d\d)/gm;

/** Anywhere in a message, these keep GitHub, GitLab and others from running CI on the commit. */
const SKIPS_CI = /\[((?:skip|no)[ _-](?:ci|actions)|(?:ci|actions)[ _-]skip)\]/gi;

/** The title and body come from people and models, and stay text: only `trailers` are trailers. */
export function commitMessage(title: string, body: string, trailers: Trailer[]): string {
  const printable = clip(body, BODY_CHARS).replace(/[^\P{Cc}\n\t]/gu, "");
  const paragraphs = [
    oneLine(title).replace(/^(?=---|#)/, " "),
    printable.trim().replace(MEANINGFUL_TO_GIT, " "),
    trailers.map(([name, value]) => `${name}: ${oneLine(value)}`).join("\n"),
  ];
  const message = paragraphs.filter((paragraph) => paragraph !== "").join("\n\n");
  return `${message.replace(SKIPS_CI, "($1)")}\n`;
}
