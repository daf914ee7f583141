import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import remarkRehype from "remark-rehype";
import { unified } from "unified";
import { limits } from "@/lib/base/limits";

type Nested = { type: string; children?: Nested[] };

/** The parser knows no HTML, so markup in the text stays text. */
const markdown = unified()
  .data("micromarkExtensions", [{ disable: { null: ["htmlFlow", "htmlText"] } }])
  .use(remarkParse)
  .use(remarkGfm)
  .use(remarkRehype);

const BLANK_LINE = /\n[ \t]*\r?\n/;
const MARK = /[*_~[\]>]|[-+][ \t]|\d[.)][ \t]/g;

/** Parsing a block can take the square of its marks, so a text may cost what one block at the limit does. */
function isTooDense(text: string): boolean {
  const marks = text.split(BLANK_LINE).map((block) => block.match(MARK)?.length ?? 0);
  return marks.reduce((cost, count) => cost + count ** 2, 0) > limits.markdownMarks ** 2;
}

function isDeeperThan({ children = [] }: Nested, depth: number): boolean {
  return depth < 0 || children.some((child) => isDeeperThan(child, depth - 1));
}

/** Null for a text that would stall the page or overflow its stack, as a model that repeats one mark can write. */
export function markdownTree(text: string): ReturnType<typeof markdown.runSync> | null {
  if (isTooDense(text)) {
    return null;
  }
  const syntax = markdown.parse(text);
  return isDeeperThan(syntax, limits.nestingDepth) ? null : markdown.runSync(syntax);
}
