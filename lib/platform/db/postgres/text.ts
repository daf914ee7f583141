/*
 * PostgreSQL's text cannot hold NUL, which commands print and models write. So NUL is stored as a pair that starts with
 * a noncharacter, and that noncharacter as another pair.
 */

export function escapeText(text: string): string {
  return text.replaceAll("\uFFFF", "\uFFFF1").replaceAll("\0", "\uFFFF0");
}

export function unescapeText(text: string): string {
  return text.replaceAll("\uFFFF0", "\0").replaceAll("\uFFFF1", "\uFFFF");
}
