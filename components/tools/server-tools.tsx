"use client";

import { useMutation } from "@tanstack/react-query";
import { Pencil, RefreshCw, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Confirm } from "@/components/ui/confirm";
import { FormDialog } from "@/components/ui/dialog";
import { RelativeTime } from "@/components/ui/figures";
import { List } from "@/components/ui/list";
import { plural } from "@/lib/base/text";
import type { ServerView, ToolView } from "@/lib/tools/mcp/schema";
import { ServerForm } from "./server-form";
import { joinCommand } from "./server-text";
import { ToolRow } from "./tool-row";

const QUIET = { variant: "ghost", size: "icon" } as const;

function ServerActions({ server }: { server: ServerView }): ReactNode {
  const { id } = server;
  const refresh = useMutation(api.mcpServers.refresh.mutationOptions());
  return (
    <div className="flex shrink-0 items-center gap-1">
      <Button
        {...QUIET}
        aria-label={`Refresh ${id}`}
        title="List its tools again"
        pending={refresh.isPending}
        onClick={() => refresh.mutate({ id })}
      >
        <RefreshCw />
      </Button>
      <FormDialog
        wide
        title={`Edit ${id}`}
        trigger={
          <Button {...QUIET} aria-label={`Edit ${id}`}>
            <Pencil />
          </Button>
        }
      >
        {(close) => <ServerForm saved={server} onDone={close} />}
      </FormDialog>
      <Confirm
        trigger={
          <Button {...QUIET} aria-label={`Remove ${id}`}>
            <Trash2 />
          </Button>
        }
        title="Remove this server?"
        description="Its secrets and policies are deleted, and agents lose its tools. The record of past calls stays."
        action={`Remove ${id}`}
        danger
        onConfirm={() => client.mcpServers.remove({ id })}
      />
    </div>
  );
}

export function ServerTools({ server, tools }: { server: ServerView; tools: ToolView[] }): ReactNode {
  const { id, endpoint, error, sample, refreshed_at } = server;
  const address = endpoint.transport === "stdio" ? joinCommand(endpoint.command) : endpoint.url;
  return (
    <article aria-label={id} className="space-y-2 pt-2">
      <header>
        <div className="flex items-center gap-2">
          <div className="flex min-w-0 grow flex-wrap items-center gap-x-2">
            <h3 className="font-medium text-base">{id}</h3>
            {sample && <Badge>Sample</Badge>}
            <span className="text-muted">
              {plural(tools.length, "tool")}, checked <RelativeTime at={refreshed_at} />
            </span>
          </div>
          <ServerActions server={server} />
        </div>
        <p title={address} className="truncate font-mono text-muted text-xs">
          {address}
        </p>
      </header>
      {error && (
        <Callout tone="danger" title="Its tools could not be listed. Edit it, or refresh once it is back.">
          {error}
        </Callout>
      )}
      {tools.length > 0 && (
        <List label={`Tools of ${id}`}>
          {tools.map((tool) => (
            <ToolRow key={tool.id} tool={tool} />
          ))}
        </List>
      )}
    </article>
  );
}
