import clsx from "clsx";
import { GitFork, Hand, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Money } from "@/components/ui/figures";
import { tones } from "@/components/ui/tone";
import { plural } from "@/lib/base/text";
import { lookOf } from "./describe-node";
import { isFork, type TreeNode, walk } from "./nodes";

type Props = { node: TreeNode };

export function NodeIcon({ node }: Props): ReactNode {
  const { icon: Icon, tone, label } = lookOf(node);
  return (
    <span role="img" aria-label={label} title={label} className={clsx("inline-flex", tones[tone].text)}>
      <Icon className={clsx(Icon === LoaderCircle && "animate-spin")} />
    </span>
  );
}

export function NodeCost({ node: { kind, unit } }: Props): ReactNode {
  return kind === "unit" && unit.run_ids.length > 0 && unit.spent_usd !== null && <Money usd={unit.spent_usd} />;
}

export function ForkCount({ node }: Props): ReactNode {
  const forks = node.kind === "unit" ? node.children.filter(isFork).length : 0;
  return (
    forks > 0 && (
      <Badge tone="active">
        <GitFork />
        {plural(forks, "fork")}
      </Badge>
    )
  );
}

/** What a person is to do at a node or, while it is collapsed, somewhere under it. */
export function needAt(node: TreeNode, collapsed: boolean): string | null {
  const hidden = collapsed ? walk(node).filter((one) => one !== node && one.need !== null).length : 0;
  return node.need ?? (hidden > 0 ? `${hidden} waiting inside` : null);
}

export function NeedMark({ need }: { need: string | null }): ReactNode {
  return (
    need !== null && (
      <Badge tone="attention">
        <Hand />
        {need}
      </Badge>
    )
  );
}
