"use client";

import { useQuery } from "@tanstack/react-query";
import { Ellipsis } from "lucide-react";
import { usePathname } from "next/navigation";
import { DropdownMenu as Menu } from "radix-ui";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Link } from "@/components/ui/link";
import { type Destination, destinations } from "./destinations";
import { MenuLink, MenuPanel } from "./menu";

const TAB = "relative flex h-14 flex-1 flex-col items-center justify-center gap-1 text-xs -outline-offset-2";

function isWithin(path: string, { href, alsoAt = href }: Destination): boolean {
  return path === href || [href, alsoAt].some((start) => path.startsWith(`${start}/`));
}

function InboxCount({ className }: { className: string }): ReactNode {
  const total = useQuery(api.inbox.list.queryOptions({ input: { limit: 1, scope: "mine" } })).data?.total;
  if (!total) {
    return null;
  }
  return (
    <span
      className={`min-w-5 rounded-full border border-attention/25 bg-attention-soft px-1 text-center font-medium text-attention text-xs tabular-nums ${className}`}
    >
      {total}
      <span className="sr-only"> waiting</span>
    </span>
  );
}

type NavLinkProps = { to: Destination; className: string; countClassName: string };

function NavLink({ to, className, countClassName }: NavLinkProps): ReactNode {
  const { href, label, icon: Icon } = to;
  const current = isWithin(usePathname(), to);
  return (
    <Link href={href} aria-current={current ? "page" : undefined} className={`font-medium text-muted ${className}`}>
      <Icon className="max-md:size-5" />
      {label}
      {href === "/" && <InboxCount className={countClassName} />}
    </Link>
  );
}

export function SideLinks(): ReactNode {
  return (
    <nav aria-label="Main" className="flex flex-col gap-0.5 max-md:hidden">
      {destinations.map((destination) => (
        <NavLink
          key={destination.href}
          to={destination}
          className="flex h-8 items-center gap-2.5 rounded-md px-2 hover:bg-hover hover:text-fg aria-[current]:bg-hover aria-[current]:text-fg"
          countClassName="ml-auto"
        />
      ))}
    </nav>
  );
}

function MoreTab(): ReactNode {
  const path = usePathname();
  const rest = destinations.filter(({ tab }) => !tab);
  const current = rest.some((destination) => isWithin(path, destination));
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger className={`${TAB} font-medium ${current ? "text-accent" : "text-muted"}`}>
        <Ellipsis className="size-5" />
        More
      </Menu.Trigger>
      <MenuPanel>
        {rest.map((destination) => (
          <MenuLink key={destination.href} {...destination} />
        ))}
      </MenuPanel>
    </Menu.Root>
  );
}

export function BottomTabs(): ReactNode {
  return (
    <nav
      aria-label="Main"
      className="sticky bottom-0 z-30 flex border-t bg-page pb-[env(safe-area-inset-bottom)] group-has-data-decision-bar/frame:hidden md:hidden"
    >
      {destinations
        .filter((destination) => destination.tab)
        .map((destination) => (
          <NavLink
            key={destination.href}
            to={destination}
            className={`${TAB} aria-[current]:text-accent`}
            countClassName="absolute top-1 left-1/2 ml-1"
          />
        ))}
      <MoreTab />
    </nav>
  );
}
