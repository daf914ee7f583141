/** For a line too short to render Markdown in. It drops only marks that come in pairs, and a heading's. */
export function withoutMarks(markdown: string): string {
  return markdown.replace(/^#+ /gm, "").replace(/(?<!\S)(\*\*|`)(?![\s/])(.+?)\1/g, "$2");
}
