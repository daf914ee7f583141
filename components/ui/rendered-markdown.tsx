import { type Components, toJsxRuntime } from "hast-util-to-jsx-runtime";
import { type ReactNode, useMemo } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import remarkRehype from "remark-rehype";
import { unified } from "unified";

function OutsideLink({ href, children }: { href?: unknown; children?: ReactNode }): ReactNode {
  if (typeof href !== "string" || !/^(https?:\/\/|mailto:)/i.test(href)) {
    return children;
  }
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  );
}

const components: Partial<Components> = {
  a: OutsideLink,
  // Loading an image would let a model send what it has read to any address.
  img: ({ src, alt }) => <OutsideLink href={src}>{alt || "Image"}</OutsideLink>,
};

/** The parser knows no HTML, so markup in the text stays text. */
const markdown = unified()
  .data("micromarkExtensions", [{ disable: { null: ["htmlFlow", "htmlText"] } }])
  .use(remarkParse)
  .use(remarkGfm)
  .use(remarkRehype);

/** Bare elements, which the `markdown` class styles. */
export default function RenderedMarkdown({ children }: { children: string }): ReactNode {
  const tree = useMemo(() => markdown.runSync(markdown.parse(children)), [children]);
  return <div className="markdown space-y-3">{toJsxRuntime(tree, { Fragment, jsx, jsxs, components })}</div>;
}
