import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { ActorContext } from "@/components/api/actor";
import { QuestionCard } from "./question-card";

test("a request to run without a sandbox leads to how to get one", () => {
  const card = createElement(QuestionCard, { question: { id: "question", kind: "permission", text: "npm ci" } });
  const signedIn = createElement(ActorContext, { value: { roles: ["admin"] } }, card);
  const html = renderToStaticMarkup(createElement(QueryClientProvider, { client: new QueryClient() }, signedIn));
  expect(html).toMatch(/href="\/settings\?tab=instance"[^>]*>How to get a sandbox</);
});
