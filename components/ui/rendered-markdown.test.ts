import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { describe, expect, it } from "vitest";
import RenderedMarkdown from "./rendered-markdown";

describe("a model's Markdown", () => {
  const render = (text) => renderToStaticMarkup(createElement(RenderedMarkdown, null, text));

  it("becomes bare elements", () => {
    const html = render("- **Fixed** `sum`\n\n```js\nlet a;\n```");
    expect(html).toContain("<li><strong>Fixed</strong> <code>sum</code></li>");
    expect(html).toContain('<pre><code class="language-js">let a;');
  });

  it("shows markup as text", () => {
    const html = render('Use <Button> here.\n\n<img src="x" onerror="alert(1)">');
    expect(html).toContain("Use &lt;Button&gt; here.");
    expect(html).not.toContain("<img");
  });

  it("links to an image without loading it", () => {
    const html = render("![A chart](https://example.com/chart.png)");
    expect(html).toContain('<a href="https://example.com/chart.png"');
    expect(html).not.toContain("src=");
  });

  it("makes one link of a linked image", () => {
    const html = render("[![Build](https://example.com/badge.svg)](https://example.com/build)");
    expect(html.match(/href="[^"]*"/g)).toEqual(['href="https://example.com/build"']);
  });

  it.each([
    ["quotes past the nesting limit", `${">".repeat(70)} a`],
    ["quotes at the limit of marks", `${">".repeat(1500)} a`],
    ["quotes past it", `${">".repeat(6000)} a`],
    ["lists in lists", `${"- 1. ".repeat(3000)}a`],
    ["emphasis in emphasis", `${"*".repeat(5000)}a${"*".repeat(5000)}`],
    ["many dense blocks", `${"*a_ ".repeat(500)}\n\n`.repeat(50)],
  ])("shows %s as they were written", (_, text) => {
    expect(render(text)).toBe(`<p class="markdown whitespace-pre-wrap">${text.replaceAll(">", "&gt;")}</p>`);
  });

  it("renders a long report", () => {
    const section = `## Part\r\n\r\n${"- **Fixed** `a_b`\r\n".repeat(10)}\r\n`;
    expect(render(section.repeat(40)).match(/<strong>/g)).toHaveLength(400);
  });

  it.each(["javascript:alert(1)", "data:text/html,hello", "/api/v1/tokens", "//example.com"])(
    "makes no link to %s",
    (url) => {
      expect(render(`[Press](${url})`)).toContain("<p>Press</p>");
    },
  );
});
