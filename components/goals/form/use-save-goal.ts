"use client";

import { type UseMutationResult, useMutation, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { toast } from "sonner";
import { api, client } from "@/components/api/client";
import { describeFailure } from "@/components/api/failure";
import type { GoalRequest, GoalView } from "@/lib/goals/schema";

type Saving = { goal: GoalRequest; start: boolean };

export function useSaveGoal(id: string | undefined): UseMutationResult<GoalView, Error, Saving> {
  const router = useRouter();
  const queries = useQueryClient();

  async function save({ goal, start }: Saving): Promise<GoalView> {
    const draft = await (id ? client.goals.update({ id, ...goal }) : client.goals.create(goal));
    try {
      return start ? await client.goals.start({ id: draft.id }) : draft;
    } catch (error) {
      // The draft exists by now, so staying on the form would make a second one.
      toast.error("It is saved as a draft, but could not start.", { description: describeFailure(error) });
      return draft;
    }
  }

  return useMutation({
    mutationFn: save,
    onSuccess: (goal) => {
      queries.setQueryData(api.goals.get.queryKey({ input: { id: goal.id } }), goal);
      router.push(`/goals/${goal.id}`);
    },
    meta: { inline: true },
  });
}
