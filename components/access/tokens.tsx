"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { KeyRound, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Dialog } from "@/components/ui/dialog";
import { RelativeTime } from "@/components/ui/figures";
import { Link } from "@/components/ui/link";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { PagedQuery } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import type { TokenView } from "@/lib/access/schema";
import { NewTokenForm } from "./new-token-form";
import { describeRoles } from "./role-choice";

function TokenRow({ token }: { token: TokenView }): ReactNode {
  const active = token.status === "active";
  const revoke = (
    <Confirm
      trigger={
        <Button variant="ghost" size="sm" aria-label={`Revoke ${token.name}`}>
          Revoke
        </Button>
      }
      title="Revoke this token?"
      description="Whatever uses it is refused from now on. This cannot be undone."
      action={`Revoke ${token.name}`}
      danger
      onConfirm={() => client.tokens.revoke({ id: token.id })}
    />
  );
  return (
    <Row
      leading={<KeyRound />}
      title={token.name}
      badges={!active && <Badge>{token.status === "revoked" ? "Revoked" : "Expired"}</Badge>}
      detail={`${token.owner.name} · ${describeRoles(token.roles)}`}
      meta={
        <>
          <span>
            Created <RelativeTime at={token.created_at} />
          </span>
          {active && token.expires_at && (
            <span>
              Expires <RelativeTime at={token.expires_at} />
            </span>
          )}
        </>
      }
      actions={active && revoke}
    />
  );
}

export function Tokens(): ReactNode {
  const tokens = useInfiniteQuery(api.tokens.list.infiniteOptions(paged({})));
  return (
    <Section
      title="API tokens"
      description={
        <>
          A token acts as you in the REST API, which the{" "}
          <Link href="/api-reference" className="link">
            API reference
          </Link>{" "}
          describes.
        </>
      }
      actions={
        <Dialog
          title="New API token"
          trigger={
            <Button permission="tokens.own">
              <Plus />
              New token
            </Button>
          }
        >
          <NewTokenForm />
        </Dialog>
      }
    >
      <PagedQuery
        of={tokens}
        empty={
          <EmptyState icon={<KeyRound />} title="No tokens yet">
            Create one to use Reins from a script or from CI.
          </EmptyState>
        }
      >
        {(items) => (
          <List label="API tokens">
            {items.map((token) => (
              <TokenRow key={token.id} token={token} />
            ))}
          </List>
        )}
      </PagedQuery>
    </Section>
  );
}
