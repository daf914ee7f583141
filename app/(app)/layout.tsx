import type { ReactNode } from "react";
import { ApiProvider } from "@/components/api/api-provider";
import { Frame } from "@/components/frame/frame";
import { requireActor } from "@/lib/access/session";

export default async function AppLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <ApiProvider actor={await requireActor()}>
      <Frame>{children}</Frame>
    </ApiProvider>
  );
}
