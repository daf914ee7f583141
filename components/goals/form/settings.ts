"use client";

import { useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import { allProjects } from "@/components/api/lists";
import { goalDefaultsIn } from "@/components/settings/goal-defaults";
import { type GoalOverrides, type GoalSettings, resolveSettings } from "@/lib/projects/settings";

/** What a goal in this project takes for each setting that it does not state. */
export function useInherited(projectId: string | null): GoalSettings {
  const instance = useQuery(api.instance.get.queryOptions()).data;
  const project = useQuery(allProjects).data?.find(({ id }) => id === projectId);
  return resolveSettings(instance?.settings ?? {}, project?.settings ?? {});
}

export function overridesIn(data: FormData): GoalOverrides {
  return Object.fromEntries(Object.entries(goalDefaultsIn(data)).filter(([, value]) => value !== null));
}

/** Only what differs is sent, so the timeline records what was decided and nobody else's change is undone. */
export function changedFrom(before: Record<string, unknown>, after: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(after).filter(([name, value]) => value !== before[name]));
}
