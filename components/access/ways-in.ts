import type { WayIn } from "@/lib/access/schema";

const labels: Record<WayIn, string> = { password: "Password", oidc: "Single sign-on", github: "GitHub" };

export function describeWaysIn(ways: WayIn[]): string {
  return ways.map((way) => labels[way]).join(", ") || "Cannot sign in";
}
