"use client";

import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ChevronRight, Download, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { DownloadLink } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy";
import { Input } from "@/components/ui/field";
import { List } from "@/components/ui/list";
import { Page, PageHeader, Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import { useUrlState } from "@/components/ui/use-url-state";
import { type Route, routesOf, type Shape } from "./document";
import { Fields } from "./fields";
import { curlOf, formsOf } from "./shapes";

const DOCUMENT = "/api/v1/openapi.json";

function Part({ title, shape, isInput }: { title: string; shape: Shape | undefined; isInput: boolean }): ReactNode {
  if (isInput && formsOf(shape ?? {}).length === 0) {
    return null;
  }
  return (
    <div>
      <h3 className="font-medium text-muted text-xs">{title}</h3>
      <Fields shape={shape ?? {}} isInput={isInput} />
    </div>
  );
}

function RouteDetail({ route }: { route: Route }): ReactNode {
  const curl = curlOf(route);
  return (
    <div className="space-y-5 border-t px-3.5 py-4">
      <p className="text-muted">{route.role}</p>
      <div className="flex flex-wrap items-start gap-2">
        <pre className="wrap-anywhere min-w-0 grow basis-64 whitespace-pre-wrap rounded-lg bg-subtle p-3 font-mono text-xs">
          {curl}
        </pre>
        <CopyButton value={curl} />
      </div>
      <Part title="Query" shape={route.query} isInput />
      <Part title="Body" shape={route.body} isInput />
      <Part title={`Answer: ${route.status} ${route.mediaType}`} shape={route.answer} isInput={false} />
    </div>
  );
}

/** A link can name any operation, and one that closes further up takes its height with it. */
function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: "nearest" });
}

function RouteRow({ route }: { route: Route }): ReactNode {
  const [opened, open] = useUrlState("operation");
  const isOpen = opened === route.id;
  return (
    <li ref={isOpen ? reveal : undefined} className="scroll-my-20">
      <button
        type="button"
        data-row
        aria-expanded={isOpen}
        onClick={() => open(isOpen ? "" : route.id)}
        className="flex min-h-11 w-full items-center gap-3 px-3.5 py-2 text-left -outline-offset-2 hover:bg-subtle md:min-h-9"
      >
        <span className="w-12 shrink-0 font-mono text-muted text-xs">{route.method}</span>
        <span className="flex min-w-0 grow flex-col justify-between gap-x-6 md:flex-row md:flex-wrap md:items-baseline">
          <span className="wrap-anywhere font-medium font-mono">{route.path}</span>
          <span className="text-muted">{route.summary}</span>
        </span>
        <ChevronRight className={clsx("size-3.5 text-muted transition-transform", isOpen && "rotate-90")} />
      </button>
      {isOpen && <RouteDetail route={route} />}
    </li>
  );
}

function Groups({ routes, search }: { routes: Route[]; search: string }): ReactNode {
  const words = search.toLowerCase().split(/\s+/);
  const shown = routes.filter(({ method, path, summary }) =>
    words.every((word) => `${method} ${path} ${summary}`.toLowerCase().includes(word)),
  );
  if (shown.length === 0) {
    return (
      <EmptyState icon={<SearchX />} title="No operation matches">
        Try fewer words, or a part of a path.
      </EmptyState>
    );
  }
  return [...new Set(shown.map(({ group }) => group))].sort().map((group) => (
    <Section key={group} title={group}>
      <List label={group}>
        {shown
          .filter((route) => route.group === group)
          .map((route) => (
            <RouteRow key={route.id} route={route} />
          ))}
      </List>
    </Section>
  ));
}

/** Drawn from the server's own OpenAPI document, so it needs no other host and cannot fall behind. */
export function ApiReference(): ReactNode {
  const [search, setSearch] = useUrlState("search");
  const [, open] = useUrlState("operation");
  const routes = useQuery({
    queryKey: [DOCUMENT],
    queryFn: async () => routesOf(await (await fetch(DOCUMENT)).json()),
    meta: { immutable: true },
  });
  return (
    <Page>
      <PageHeader
        title="API reference"
        description="JSON under /api/v1, with a bearer token. An error answers {code, message}, and every write takes an Idempotency-Key."
        actions={
          <DownloadLink href={DOCUMENT}>
            <Download />
            openapi.json
          </DownloadLink>
        }
      />
      <Input
        type="search"
        aria-label="Search operations"
        placeholder="Search operations"
        className="mb-6"
        defaultValue={search}
        onChange={(event) => {
          open("");
          setSearch(event.target.value);
        }}
      />
      <Query of={routes}>{(all) => <Groups routes={all} search={search} />}</Query>
    </Page>
  );
}
