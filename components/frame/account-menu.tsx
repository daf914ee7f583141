"use client";

import {
  BookOpen,
  Check,
  Compass,
  LogOut,
  type LucideIcon,
  Monitor,
  Moon,
  Smartphone,
  Sun,
  UserRound,
} from "lucide-react";
import { DropdownMenu as Menu } from "radix-ui";
import { type ReactNode, startTransition } from "react";
import { signOutAction } from "@/app/(auth)/sign-in/actions";
import { Avatar } from "@/components/access/avatar";
import { useActor } from "@/components/api/actor";
import { MenuLink, MenuPanel, menuItem } from "./menu";
import { chooseTheme, currentTheme, type Theme, toTheme } from "./theme";

const themeChoices: { theme: Theme; label: string; icon: LucideIcon }[] = [
  { theme: "system", label: "System", icon: Monitor },
  { theme: "light", label: "Light", icon: Sun },
  { theme: "dark", label: "Dark", icon: Moon },
];

function ThemeChoice(): ReactNode {
  return (
    <Menu.RadioGroup aria-label="Theme" value={currentTheme()} onValueChange={(value) => chooseTheme(toTheme(value))}>
      {themeChoices.map(({ theme, label, icon: Icon }) => (
        <Menu.RadioItem key={theme} value={theme} className={menuItem}>
          <Icon />
          {label}
          <Menu.ItemIndicator className="ml-auto">
            <Check />
          </Menu.ItemIndicator>
        </Menu.RadioItem>
      ))}
    </Menu.RadioGroup>
  );
}

export function AccountMenu(): ReactNode {
  const { name, email } = useActor();
  const separator = <Menu.Separator className="-mx-1 my-1 border-t" />;
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger
        aria-label={`Account: ${name}`}
        className="flex h-11 items-center gap-2 rounded-md hover:bg-hover max-md:w-11 max-md:justify-center md:h-9 md:px-1.5"
      >
        <Avatar name={name} />
        <span className="truncate font-medium max-md:hidden">{name}</span>
      </Menu.Trigger>
      <MenuPanel>
        <Menu.Label className="truncate px-2 py-1.5 text-muted">{email}</Menu.Label>
        <MenuLink href="/account" label="Account" icon={UserRound} />
        {separator}
        <ThemeChoice />
        {separator}
        <MenuLink href="/phone" label="Open on phone" icon={Smartphone} />
        <MenuLink href="/welcome" label="Set-up guide" icon={Compass} />
        <MenuLink href="/api-reference" label="API reference" icon={BookOpen} />
        <Menu.Item className={menuItem} onSelect={() => startTransition(() => signOutAction())}>
          <LogOut />
          Sign out
        </Menu.Item>
      </MenuPanel>
    </Menu.Root>
  );
}
