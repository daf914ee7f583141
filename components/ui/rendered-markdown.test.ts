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

  it.each(["javascript:alert(1)", "data:text/html,hello", "/api/v1/tokens", "//example.com"])(
    "makes no link to %s",
    (url) => {
      expect(render(`[Press](${url})`)).toContain("<p>Press</p>");
    },
  );
});
