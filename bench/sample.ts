import type { Api } from "@/lib/testing/server";
import { firstOf, untilQuiet } from "./until";

/** Leaves a review, a comparison and a conflict open, and returns the address of a page of each kind, by its route. */
export async function playSample(api: Api): Promise<Map<string, string>> {
  const { goal_id } = await api.post("/sample");
  await api.patch("/projects/sample", { settings: { allow_unconfined_commands: true } });
  if (!(await api.get("/instance")).sandbox.available) {
    await api.post(`/questions/${(await firstOf(api, "/questions?status=open")).id}/answer`, { allow: true });
  }
  const goals: { id: string; title: string }[] = (await api.get("/goals")).items;
  const titled = (start: string): string | undefined => goals.find(({ title }) => title.startsWith(start))?.id;
  const pendingOf = (id?: string): ReturnType<Api["get"]> => firstOf(api, `/proposals?goal_id=${id}&status=pending`);
  const [forks, ...rivals] = ["Try three", "Add plural", "Add capitalize"].map(titled);
  await Promise.all([forks, ...rivals].map((id) => api.post(`/goals/${id}/start`)));
  for (const { id, commit } of await Promise.all(rivals.map(pendingOf))) {
    await api.post(`/proposals/${id}/approve`, { commit });
  }
  const review = await pendingOf(goal_id);
  const conflict = await firstOf(api, "/conflicts?project_id=sample");
  await untilQuiet(api);
  const plain = [
    ...["/", "/goals", "/goals/new", "/reviews", "/branches", "/agents", "/agents/new", "/releases"],
    ...["/regression-checks", "/runs", "/undo", "/insights", "/audit", "/settings"],
  ];
  return new Map([
    ...plain.map((route): [string, string] => [route, route]),
    ["/goals/[id]", `/goals/${forks}`],
    ["/goals/[id]/compare", `/goals/${forks}/compare`],
    ["/reviews/[id]", `/reviews/${review.id}`],
    ["/conflicts/[id]", `/conflicts/${conflict.id}`],
    ["/conflicts/[id]/resolve", `/conflicts/${conflict.id}/resolve`],
    ["/agents/[id]", "/agents/sample-coder"],
    ["/releases/[id]", "/releases/sample-triager"],
    ["/regression-checks/[id]", `/regression-checks/${(await firstOf(api, "/regression-checks")).id}`],
    ["/runs/[id]", `/runs/${review.run_ids[0]}`],
    ["/runs/[id]/replay", `/runs/${review.run_ids[0]}/replay`],
    ["/undo/[id]", `/undo/${(await firstOf(api, "/undo/changes")).id}`],
  ]);
}
