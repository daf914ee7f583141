"use client";

import { useQuery } from "@tanstack/react-query";
import { Plug, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useRefusal } from "@/components/api/actor";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import { allMcpTools, allServers } from "./lists";
import { ServerForm } from "./server-form";
import { ServerTools } from "./server-tools";

function Servers(): ReactNode {
  const servers = useQuery(allServers);
  const tools = useQuery(allMcpTools);
  if (servers.data?.length === 0) {
    return (
      <EmptyState icon={<Plug />} title="No MCP server is connected">
        Connect one by its command or its address, then grant its tools on an agent's page.
      </EmptyState>
    );
  }
  return (
    <Query of={servers}>
      {(items) => (
        <Query of={tools}>
          {(all) => (
            <>
              {items.map((server) => (
                <ServerTools
                  key={server.id}
                  server={server}
                  tools={all.filter((tool) => tool.server_id === server.id)}
                />
              ))}
              <p className="text-muted text-xs">
                Mark a tool read-only if it changes nothing: simulations then really run it. Any other is a write, which
                Reins cannot undo.
              </p>
            </>
          )}
        </Query>
      )}
    </Query>
  );
}

export function McpServers(): ReactNode {
  const refusal = useRefusal("tools.manage");
  const connect = (
    <FormDialog
      wide
      title="Connect an MCP server"
      trigger={
        <Button permission="tools.manage">
          <Plus />
          Connect a server
        </Button>
      }
    >
      {(close) => <ServerForm onDone={close} />}
    </FormDialog>
  );
  return (
    <Section
      title="MCP servers"
      description="Tools that agents can be granted. Each asks a person until you say otherwise."
      actions={connect}
    >
      {refusal ? (
        <EmptyState icon={<Plug />} title="An admin manages these">
          The tools that you can grant are on each agent's page.
        </EmptyState>
      ) : (
        <Servers />
      )}
    </Section>
  );
}
