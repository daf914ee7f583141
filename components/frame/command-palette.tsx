"use client";

import { useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import {
  Bot,
  Compass,
  Cpu,
  FolderGit2,
  KeyRound,
  type LucideIcon,
  Plus,
  Search,
  Target,
  Webhook,
  Workflow,
} from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { destinations } from "./destinations";

type Entry = { href: string; label: string; icon: LucideIcon };

const shortcuts: Entry[] = [
  { href: "/goals/new", label: "New goal", icon: Plus },
  { href: "/goals/new?by=team", label: "Goal teams", icon: Workflow },
  { href: "/agents/new", label: "New agent", icon: Plus },
  { href: "/settings", label: "Models", icon: Cpu },
  { href: "/settings?tab=projects", label: "Projects", icon: FolderGit2 },
  { href: "/settings?tab=tokens", label: "API tokens", icon: KeyRound },
  { href: "/settings?tab=webhooks", label: "Webhooks", icon: Webhook },
  { href: "/welcome", label: "Set-up guide", icon: Compass },
];

/** An item's value is only its key, so the search reads its label alone. */
function matches(_value: string, search: string, labels: string[] = []): number {
  const label = labels.join(" ").toLowerCase();
  const words = search.toLowerCase().split(" ");
  return Number(words.every((word) => label.includes(word)));
}

export default function CommandPalette({ onClose }: { onClose: () => void }): ReactNode {
  const router = useRouter();
  const goals = useQuery(api.goals.list.queryOptions({ input: {} })).data?.items ?? [];
  const agents = useQuery(api.agents.list.queryOptions({ input: {} })).data?.items ?? [];
  const groups: Record<string, Entry[]> = {
    "Go to": destinations,
    Shortcuts: shortcuts,
    "Recent goals": goals.map((goal) => ({ href: `/goals/${goal.id}`, label: goal.title, icon: Target })),
    Agents: agents.map((agent) => ({ href: `/agents/${agent.id}`, label: agent.name, icon: Bot })),
  };

  function go(href: string): void {
    onClose();
    router.push(href);
  }

  return (
    <Command.Dialog
      open
      onOpenChange={onClose}
      label="Command palette"
      filter={matches}
      vimBindings={false}
      loop
      overlayClassName="fixed inset-0 z-50 animate-appear bg-scrim"
      contentClassName="overlay fixed inset-x-3 top-3 mx-auto max-w-xl animate-appear overflow-hidden rounded-xl md:top-[16dvh]"
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="text-muted" />
        <Command.Input
          placeholder="Go to a page, goal or agent"
          className="h-12 min-w-0 grow text-lg outline-none placeholder:text-muted md:text-base"
        />
      </div>
      <Command.List className="max-h-[min(24rem,55dvh)] scroll-py-2 overflow-y-auto p-2">
        <Command.Empty className="py-8 text-center text-muted">Nothing matches. Try fewer words.</Command.Empty>
        {Object.entries(groups)
          .filter(([, entries]) => entries.length > 0)
          .map(([heading, entries]) => (
            <Command.Group key={heading} heading={<p className="px-2 py-1.5 text-muted text-xs">{heading}</p>}>
              {entries.map(({ href, label, icon: Icon }) => (
                <Command.Item
                  key={href}
                  value={`${heading} ${href}`}
                  keywords={[label]}
                  onSelect={() => go(href)}
                  className="flex h-11 cursor-pointer items-center gap-2.5 rounded-md px-2 aria-selected:bg-hover md:h-9"
                >
                  <Icon className="text-muted" />
                  <span className="truncate">{label}</span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
      </Command.List>
    </Command.Dialog>
  );
}
