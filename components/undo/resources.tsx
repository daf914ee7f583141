"use client";

import { useQuery } from "@tanstack/react-query";
import { Globe, Pencil, Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { client } from "@/components/api/client";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { FormDialog } from "@/components/ui/dialog";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import type { ResourceView } from "@/lib/undo/schema";
import { allResources } from "./all-resources";
import { EditResourceForm, NewResourceForm } from "./resource-forms";
import { resourceKinds } from "./resource-kinds";

function ResourceActions({ resource }: { resource: ResourceView }): ReactNode {
  const { id } = resource;
  const quiet = { variant: "ghost", size: "icon", permission: "tools.manage" } as const;
  return (
    <>
      <FormDialog
        wide
        title={`Edit ${id}`}
        description={resource.url}
        trigger={
          <Button {...quiet} aria-label={`Edit ${id}`}>
            <Pencil />
          </Button>
        }
      >
        {(close) => <EditResourceForm resource={resource} onDone={close} />}
      </FormDialog>
      <Confirm
        trigger={
          <Button {...quiet} aria-label={`Remove ${id}`}>
            <Trash2 />
          </Button>
        }
        title="Remove this resource?"
        description="Its credential is deleted. Its changes keep their receipts, but can no longer be applied or undone."
        action={`Remove ${id}`}
        danger
        onConfirm={() => client.resources.remove({ id })}
      />
    </>
  );
}

function ResourceRow({ resource }: { resource: ResourceView }): ReactNode {
  const { id, kind, url, fields, has_token, allow_private_host, sample } = resource;
  const { icon: Icon, label } = resourceKinds[kind];
  const facts = [label, fields.join(", "), has_token && "Credential stored"].filter(Boolean);
  return (
    <Row
      leading={<Icon />}
      title={id}
      badges={allow_private_host && <Badge title="Reins may reach it at a private address.">Private host</Badge>}
      detail={
        sample ? (
          "The sample's document. It is kept in Reins's own database, so trying it needs no other server."
        ) : (
          <>
            <p>{facts.join(" · ")}</p>
            <code className="text-xs">{url}</code>
          </>
        )
      }
      actions={!sample && <ResourceActions resource={resource} />}
    />
  );
}

export function Resources(): ReactNode {
  const resources = useQuery(allResources);
  const register = (
    <FormDialog
      wide
      title="Register a resource"
      description="Reins reads it once now, and refuses it unless it has a strong ETag."
      trigger={
        <Button permission="tools.manage">
          <Plus />
          Register a resource
        </Button>
      }
    >
      {(close) => <NewResourceForm onDone={close} />}
    </FormDialog>
  );
  return (
    <Section
      title="Resources"
      description="All that Safe Undo covers. Agents never see a credential."
      actions={register}
    >
      <Query of={resources}>
        {(items) =>
          items.length === 0 ? (
            <EmptyState icon={<Globe />} title="Nothing is covered yet">
              An admin can register a JSON record or a WebDAV document whose server honours If-Match.
            </EmptyState>
          ) : (
            <List label="Resources">
              {items.map((resource) => (
                <ResourceRow key={resource.id} resource={resource} />
              ))}
            </List>
          )
        }
      </Query>
    </Section>
  );
}
