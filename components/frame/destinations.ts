import {
  Bot,
  ChartColumn,
  GitBranch,
  GitPullRequest,
  Inbox,
  ListChecks,
  type LucideIcon,
  Rocket,
  ScrollText,
  Settings,
  ShieldCheck,
  Target,
  Undo2,
} from "lucide-react";

export type Destination = {
  href: string;
  label: string;
  icon: LucideIcon;
  /** A phone has room for four tabs, and a fifth that lists the rest. */
  tab: boolean;
  /** Where its other pages are, if they are not under `href`. */
  alsoAt?: string;
};

/** The sidebar, the bottom tabs and the command palette all read this table. */
export const destinations: Destination[] = [
  { href: "/", label: "Inbox", icon: Inbox, tab: true },
  { href: "/goals", label: "Goals", icon: Target, tab: true },
  { href: "/reviews", label: "Reviews", icon: GitPullRequest, tab: true },
  { href: "/branches", label: "Branches", icon: GitBranch, tab: false, alsoAt: "/conflicts" },
  { href: "/agents", label: "Agents", icon: Bot, tab: true },
  { href: "/releases", label: "Releases", icon: Rocket, tab: false },
  { href: "/regression-checks", label: "Regression checks", icon: ListChecks, tab: false },
  { href: "/runs", label: "Run proofs", icon: ShieldCheck, tab: false },
  { href: "/undo", label: "Safe Undo", icon: Undo2, tab: false },
  { href: "/insights", label: "Insights", icon: ChartColumn, tab: false },
  { href: "/audit", label: "Audit", icon: ScrollText, tab: false },
  { href: "/settings", label: "Settings", icon: Settings, tab: false },
];
