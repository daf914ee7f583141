import { transitions } from "@/lib/base/transitions";
import type { RegressionStatus } from "@/prisma/generated/enums";

/** Rejecting an accepted check retires it. */
export const checkStates = transitions<RegressionStatus>("regression check", {
  pending: ["accepted", "rejected"],
  accepted: ["rejected"],
  rejected: ["accepted"],
});
