/** For a line too short to render Markdown in. It drops only marks that come in pairs, a heading's and a link's address. */
export function withoutMarks(markdown: string): string {
  return markdown
    .replace(/^#+ /gm, "")
    .replace(/(?<!\S)\[([^[\]\n]+)\]\([^\s()]+\)/g, "$1")
    .replace(/(?<!\S)(\*\*|`)(?![\s/])(.+?)\1/g, "$2")
    .replace(/(?<!\S)([_*])(?=\p{L})([^_*\n]*[^\s_*])\1(?![\p{L}\p{N}_*])/gu, "$2");
}
