import { Trophy } from "lucide-react";
import type { ReactNode } from "react";
import { compareUrl, nameOfComparison } from "@/components/forks/names";
import { ButtonLink } from "@/components/ui/button";
import { plural } from "@/lib/base/text";
import type { UnitView } from "@/lib/goals/schema";
import { unfinished } from "@/lib/goals/states";
import { NeedActions, NeedCard } from "../need-card";
import { UnitName } from "../units";

export function WinnerCard({ holder, rivals }: { holder: UnitView; rivals: UnitView[] }): ReactNode {
  const ready = rivals.filter(({ status }) => status === "in_review").length;
  const behind = rivals.filter(({ status }) => unfinished.includes(status)).length - ready;
  return (
    <NeedCard icon={<Trophy />} title="A winner to pick" subject={<UnitName id={holder.id} />}>
      <p>
        {plural(ready, "fork")} {ready === 1 ? "has" : "have"} finished
        {behind > 0 && `, and ${behind} ${behind === 1 ? "has" : "have"} not`}. No fork lands until someone picks it.
      </p>
      <NeedActions>
        <ButtonLink href={compareUrl(holder)} variant="primary">
          {nameOfComparison(holder.kind === "experiment")}
        </ButtonLink>
      </NeedActions>
    </NeedCard>
  );
}
