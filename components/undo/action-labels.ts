import type { PreviewView } from "@/lib/undo/schema";

type Labels = { verb: string; open: string; confirm(target: string): string; heading: string; promise: string };

export const actionLabels: Record<PreviewView["action"], Labels> = {
  apply: {
    verb: "Apply",
    open: "Preview apply",
    confirm: (target) => `Apply to ${target}`,
    heading: "What applying will write",
    promise: "If a source is edited before you confirm, nothing is written.",
  },
  undo: {
    verb: "Undo",
    open: "Preview undo",
    confirm: (target) => `Undo in ${target}`,
    heading: "What undoing will write",
    promise: "Steps go in reverse, and other fields are left as they are.",
  },
  reconcile: {
    verb: "Reconcile",
    open: "Reconcile",
    confirm: (target) => `Record the state of ${target}`,
    heading: "What the source holds",
    promise: "Reconciling only reads. It records whether the source matches before, after or neither.",
  },
};
