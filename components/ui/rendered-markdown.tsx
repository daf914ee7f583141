import { type Components, toJsxRuntime } from "hast-util-to-jsx-runtime";
import { createContext, type ReactNode, use, useMemo } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import { markdownTree } from "./markdown-tree";

/** A linked image would be a link within a link, and take the press that was meant for the outer one. */
const InLink = createContext(false);

function OutsideLink({ href, children }: { href?: unknown; children?: ReactNode }): ReactNode {
  if (use(InLink) || typeof href !== "string" || !/^(https?:\/\/|mailto:)/i.test(href)) {
    return children;
  }
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
      <InLink value>{children}</InLink>
    </a>
  );
}

const components: Partial<Components> = {
  a: OutsideLink,
  // Loading an image would let a model send what it has read to any address.
  img: ({ src, alt }) => <OutsideLink href={src}>{alt || "Image"}</OutsideLink>,
};

/** Bare elements, which the `markdown` class styles. */
export default function RenderedMarkdown({ children }: { children: string }): ReactNode {
  const tree = useMemo(() => markdownTree(children), [children]);
  if (!tree) {
    return <p className="markdown whitespace-pre-wrap">{children}</p>;
  }
  return <div className="markdown space-y-3">{toJsxRuntime(tree, { Fragment, jsx, jsxs, components })}</div>;
}
