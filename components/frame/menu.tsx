"use client";

import type { LucideIcon } from "lucide-react";
import { DropdownMenu as Menu } from "radix-ui";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";

export const menuItem =
  "flex h-11 cursor-pointer items-center gap-2.5 rounded-md px-2 outline-none data-highlighted:bg-hover md:h-8 [&>svg]:text-muted";

export function MenuPanel({ children }: { children: ReactNode }): ReactNode {
  return (
    <Menu.Portal>
      <Menu.Content
        align="start"
        sideOffset={6}
        collisionPadding={8}
        className="overlay w-56 animate-appear rounded-lg p-1"
      >
        {children}
      </Menu.Content>
    </Menu.Portal>
  );
}

export function MenuLink({ href, label, icon: Icon }: { href: string; label: string; icon: LucideIcon }): ReactNode {
  return (
    <Menu.Item asChild className={menuItem}>
      <Link href={href}>
        <Icon />
        {label}
      </Link>
    </Menu.Item>
  );
}
