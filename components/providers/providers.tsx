"use client";

import { useQuery } from "@tanstack/react-query";
import { Cpu, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { allProviders } from "@/components/api/lists";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { List } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import { NewProviderForm } from "./provider-forms";
import { ProviderRow } from "./provider-row";

export function Providers(): ReactNode {
  const providers = useQuery(allProviders);
  const connect = (
    <FormDialog
      wide
      title="Connect a model"
      trigger={
        <Button permission="providers.manage">
          <Plus />
          Connect a model
        </Button>
      }
    >
      {(close) => <NewProviderForm onDone={close} />}
    </FormDialog>
  );
  return (
    <Section title="Providers" description="Where agents send their prompts, and what that costs." actions={connect}>
      <Query of={providers}>
        {(items) =>
          items.length === 0 ? (
            <EmptyState icon={<Cpu />} title="No model is connected">
              Connect Anthropic, OpenAI, Google, or any OpenAI-compatible server such as Ollama.
            </EmptyState>
          ) : (
            <List label="Providers">
              {items.map((provider) => (
                <ProviderRow key={provider.id} provider={provider} />
              ))}
            </List>
          )
        }
      </Query>
    </Section>
  );
}
