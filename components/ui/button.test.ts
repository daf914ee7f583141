import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { describe, expect, it } from "vitest";
import { ActorContext } from "@/components/api/actor";
import { Button, ButtonLink } from "./button";

function renderFor(roles, component, props) {
  return renderToStaticMarkup(createElement(ActorContext, { value: { roles } }, createElement(component, props, "Go")));
}

describe("a button that needs a permission", () => {
  it("is disabled without it, and names the role", () => {
    const html = renderFor(["member"], Button, { permission: "proposals.decide" });
    expect(html).toContain('aria-disabled="true" title="This needs the reviewer or admin role."');
  });

  it("is enabled with it", () => {
    expect(renderFor(["reviewer"], Button, { permission: "proposals.decide" })).not.toContain("aria-disabled=");
  });

  it("is a link only for those who may follow it", () => {
    const props = { permission: "goals.write", href: "/goals/new" };
    expect(renderFor(["member"], ButtonLink, props)).toContain('href="/goals/new"');
    expect(renderFor(["viewer"], ButtonLink, props)).not.toContain("href=");
  });
});
