"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import type { ReachView } from "@/lib/inbox/phone/schema";
import { QrCode } from "./qr-code";

const findings: Record<ReachView["status"], { title: string; text: string }> = {
  reachable: { title: "Reachable over HTTPS", text: "The server called its own address, and this instance answered." },
  unset: {
    title: "Reins has no public address",
    text: "A phone needs an HTTPS address to install it and to be notified.",
  },
  not_https: {
    title: "The address is not HTTPS",
    text: "Over plain HTTP a phone can neither install Reins nor be notified.",
  },
  loopback: { title: "Only this machine can use the address", text: "On a phone, it would lead to the phone itself." },
  unreachable: {
    title: "The server cannot reach its own address",
    text: "Check the name, the certificate and the proxy. On a network that keeps a server from calling itself, a phone may get through all the same.",
  },
  other_server: {
    title: "Something else answers at the address",
    text: "Point the proxy at this instance. If it asks for a sign-in of its own, have it let /api/health/instance through.",
  },
};

function Command({ children }: { children: string }): ReactNode {
  return <code className="wrap-anywhere mt-1.5 block rounded-md border bg-subtle px-2.5 py-2 text-xs">{children}</code>;
}

function Remedy({ port }: { port: number }): ReactNode {
  return (
    <ol className="list-decimal space-y-3 pl-5 marker:text-muted">
      <li>
        Put HTTPS in front of Reins. Tailscale keeps it among your own devices:
        <Command>{`tailscale serve --bg ${port}`}</Command>
        <p className="mt-3">Or, with a domain that points at this machine, Caddy gets a certificate by itself:</p>
        <Command>{`caddy reverse-proxy --from reins.example.com --to 127.0.0.1:${port}`}</Command>
      </li>
      <li>
        Start Reins again with that address:
        <Command>REINS_PUBLIC_URL=https://reins.example.com npm start</Command>
      </li>
    </ol>
  );
}

function Install({ url }: { url: string }): ReactNode {
  return (
    <div className="flex flex-wrap items-center justify-center gap-6">
      <QrCode text={`${url}/phone`} />
      <ol className="grow basis-64 list-decimal space-y-2 pl-5 marker:text-muted">
        <li>Scan the code with the phone's camera, and sign in.</li>
        <li>Choose Add to Home Screen, from Share on an iPhone or from the browser's menu on Android.</li>
        <li>Open Reins from the Home Screen, go to Notifications in the inbox, and turn them on.</li>
      </ol>
    </div>
  );
}

export function Reach(): ReactNode {
  // Each answer costs a request, so live changes do not ask for another.
  const reach = useQuery(api.notifications.reach.queryOptions({ meta: { immutable: true }, gcTime: 0 }));
  const again = (
    <Button pending={reach.isFetching} onClick={() => reach.refetch()}>
      Check again
    </Button>
  );
  return (
    <Section title="Address" description={reach.data?.url} actions={again}>
      <Query of={reach}>
        {({ status, url, cause, port }) => (
          <>
            <Callout tone={status === "reachable" ? "ok" : "attention"} title={findings[status].title}>
              {cause} {findings[status].text}
            </Callout>
            {status !== "reachable" && <Remedy port={port} />}
            {url && ["reachable", "unreachable", "other_server"].includes(status) && <Install url={url} />}
          </>
        )}
      </Query>
    </Section>
  );
}
