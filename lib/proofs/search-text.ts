import { oneLine } from "@/lib/base/text";

/** How far the full-width forms lie from their ASCII twins. */
const FULL_WIDTH = 0xfee0;

/**
 * The form in which both the stored text and a search are compared. Prisma passes LIKE's special characters through
 * unescaped, so each becomes its full-width twin, which is plain text to every database.
 */
export function searchForm(text: string): string {
  const folded = oneLine(text).toWellFormed().normalize().toLowerCase();
  return folded.replace(/[%_\\]/g, (special) => String.fromCharCode(special.charCodeAt(0) + FULL_WIDTH));
}
