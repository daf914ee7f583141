import type { ReactNode } from "react";
import { type Components, defaultComponents, type ExtraProps, Streamdown } from "streamdown/core";

function OutsideLink({ href, children }: { href?: unknown; children?: ReactNode } & ExtraProps): ReactNode {
  if (typeof href !== "string" || !/^(https?:\/\/|mailto:)/i.test(href)) {
    return children;
  }
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  );
}

const noPlugins: [] = [];

const components: Components = {
  // Bare elements, which the `markdown` class styles.
  ...Object.fromEntries(Object.keys(defaultComponents).map((tag) => [tag, tag])),
  a: OutsideLink,
  // Loading an image would let a model send what it has read to any address.
  img: ({ src, alt }) => <OutsideLink href={src}>{alt || "Image"}</OutsideLink>,
};

/** The core build has no HTML parser, so markup in the text stays text. */
export default function RenderedMarkdown({
  children,
  streaming,
}: {
  children: string;
  streaming?: boolean;
}): ReactNode {
  return (
    <Streamdown
      mode={streaming ? "streaming" : "static"}
      components={components}
      rehypePlugins={noPlugins}
      className="markdown space-y-3"
    >
      {children}
    </Streamdown>
  );
}
