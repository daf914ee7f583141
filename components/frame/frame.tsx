"use client";

import { LoaderCircle, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useConnected } from "@/components/api/live";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Toasts } from "@/components/ui/toasts";
import { AccountMenu } from "./account-menu";
import { Logo } from "./logo";
import { BottomTabs, SideLinks } from "./navigation";
import { SearchButton } from "./search-button";
import { useRowKeys } from "./use-row-keys";

function ConnectionMark(): ReactNode {
  const connected = useConnected();
  return (
    <div role="status" className="pointer-events-none fixed inset-x-0 top-14 z-40 flex justify-center md:top-3">
      {!connected && (
        <p className="overlay flex animate-appear-late items-center gap-1.5 rounded-full px-2.5 py-1 text-muted text-xs">
          <LoaderCircle className="size-3.5 animate-spin" />
          Reconnecting
        </p>
      )}
    </div>
  );
}

/** The sidebar, which is a top bar on a phone. The window scrolls, so `sticky top-0` works in any page. */
export function Frame({ children }: { children: ReactNode }): ReactNode {
  useRowKeys();
  return (
    <div className="group/frame flex min-h-dvh flex-col md:pl-52">
      <a href="#content" className="overlay fixed top-2 left-2 rounded-md px-3 py-2 not-focus:sr-only">
        Skip to the content
      </a>
      <header className="flex border-b bg-frame max-md:h-12 max-md:items-center max-md:pr-1.5 max-md:pl-2.5 md:fixed md:inset-y-0 md:left-0 md:w-52 md:flex-col md:gap-3 md:border-r md:border-b-0 md:p-3">
        <div className="flex items-center justify-between max-md:grow">
          <Link
            href="/"
            className="flex h-11 items-center gap-2 rounded-md px-1.5 font-semibold text-base tracking-tight md:h-8"
          >
            <Logo className="size-5" />
            Reins
          </Link>
          <SearchButton />
        </div>
        <ButtonLink
          href="/goals/new"
          permission="goals.write"
          className="max-md:border-transparent max-md:bg-transparent"
        >
          <Plus />
          New goal
        </ButtonLink>
        <SideLinks />
        <div className="flex flex-col md:mt-auto">
          <AccountMenu />
        </div>
      </header>
      <main id="content" className="flex min-w-0 grow flex-col">
        {children}
      </main>
      <BottomTabs />
      <ConnectionMark />
      <Toasts />
    </div>
  );
}
