import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { shortCommit } from "@/lib/base/hashes";
import { Prose } from "../prose";
import type { Beat } from "./story";

export function strong(text: string): ReactNode {
  return <strong className="font-medium text-fg">{text}</strong>;
}

export function sentence(subject: string, rest: ReactNode): ReactNode {
  return (
    <span className="text-muted">
      {strong(subject)} {rest}
    </span>
  );
}

export function nameIn({ actor, via }: Beat): string {
  if (actor === null) {
    return "Reins";
  }
  return via === "mcp" ? `${actor.name}'s assistant` : actor.name;
}

export function quote(label: string, text: string): ReactNode {
  return <Prose label={label} text={text} className="max-h-48 rounded-lg bg-subtle px-3 py-2" />;
}

export function commitLink({ proposal_id, commit }: { proposal_id: string; commit: string }): ReactNode {
  return (
    <Link href={`/reviews/${proposal_id}`} className="link font-mono text-xs">
      {shortCommit(commit)}
    </Link>
  );
}
