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
import { Link } from "@/components/ui/link";
import { destinations } from "./destinations";
import { chooseTheme, currentTheme, type Theme, toTheme } from "./theme";

const item =
  "flex h-11 cursor-pointer items-center gap-2.5 rounded-md px-2 outline-none data-highlighted:bg-hover md:h-8 [&>svg]:text-muted";

const themeChoices: { theme: Theme; label: string; icon: LucideIcon }[] = [
  { theme: "system", label: "System", icon: Monitor },
  { theme: "light", label: "Light", icon: Sun },
  { theme: "dark", label: "Dark", icon: Moon },
];

function ThemeChoice(): ReactNode {
  return (
    <Menu.RadioGroup aria-label="Theme" value={currentTheme()} onValueChange={(value) => chooseTheme(toTheme(value))}>
      {themeChoices.map(({ theme, label, icon: Icon }) => (
        <Menu.RadioItem key={theme} value={theme} className={item}>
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
      <Menu.Portal>
        <Menu.Content
          align="start"
          sideOffset={6}
          collisionPadding={8}
          className="overlay w-56 animate-appear rounded-lg p-1"
        >
          <Menu.Label className="truncate px-2 py-1.5 text-muted">{email}</Menu.Label>
          <Menu.Item asChild className={item}>
            <Link href="/account">
              <UserRound />
              Account
            </Link>
          </Menu.Item>
          {separator}
          <ThemeChoice />
          {separator}
          {destinations
            .filter(({ tab }) => !tab)
            .map(({ href, label, icon: Icon }) => (
              <Menu.Item key={href} asChild className={`${item} md:hidden`}>
                <Link href={href}>
                  <Icon />
                  {label}
                </Link>
              </Menu.Item>
            ))}
          <Menu.Item asChild className={item}>
            <Link href="/phone">
              <Smartphone />
              Open on phone
            </Link>
          </Menu.Item>
          <Menu.Item asChild className={item}>
            <Link href="/welcome">
              <Compass />
              Set-up guide
            </Link>
          </Menu.Item>
          <Menu.Item asChild className={item}>
            <Link href="/api-reference">
              <BookOpen />
              API reference
            </Link>
          </Menu.Item>
          <Menu.Item className={item} onSelect={() => startTransition(() => signOutAction())}>
            <LogOut />
            Sign out
          </Menu.Item>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
