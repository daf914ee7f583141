"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/form";
import { DecisionBar } from "@/components/ui/page";
import { useHotkey } from "@/components/ui/use-hotkey";
import { useLeaveWarning } from "@/components/ui/use-leave-warning";
import type { Permission } from "@/lib/access/roles";
import type { SavedAgent } from "@/lib/agents/schema";
import { describeFindings } from "./definition-editor";
import type { Draft } from "./use-draft";

type SaveBarProps = {
  draft: Draft;
  /** Absent for a new agent, whose YAML names it. */
  id?: string;
  /** The revision that the save may replace. Null refuses to replace any. */
  replaces: string | null;
  action: string;
  permission?: Permission;
  onSaved?: (saved: SavedAgent) => void;
  children?: ReactNode;
};

export function SaveBar({
  draft,
  id,
  replaces,
  action,
  permission = "agents.write",
  onSaved,
  children,
}: SaveBarProps): ReactNode {
  const save = useMutation({
    mutationFn: async ({ yaml, reading }: Draft) => {
      if (!reading.value) {
        throw new Error(describeFindings(reading.errors));
      }
      return client.agents.save({ id: id ?? reading.value.id, yaml, replaces });
    },
    onSuccess: (saved) => {
      toast.success(`Saved ${saved.id}`, { description: saved.warnings.join(" ") });
      onSaved?.(saved);
    },
    meta: { inline: true },
  });
  useHotkey("mod+s", () => save.mutate(draft));
  useLeaveWarning(draft.changed);
  const error = save.variables?.yaml === draft.yaml && save.error;
  return (
    <DecisionBar>
      {error && (
        <div className="w-full">
          <FormError error={error} />
        </div>
      )}
      {children}
      <Button variant="primary" permission={permission} pending={save.isPending} onClick={() => save.mutate(draft)}>
        {action}
      </Button>
    </DecisionBar>
  );
}
