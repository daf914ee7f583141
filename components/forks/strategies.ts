import type { Experiment } from "@/lib/goals/experiment";

type Wording = { label: string; detail: string /** An example of what sets one fork apart. */; example: string };

export const strategies: Record<Experiment["strategy"], Wording> = {
  multi_model: { label: "Multi-Model Comparison", detail: "Another agent or model for each fork.", example: "" },
  architecture: {
    label: "Architecture Fork",
    detail: "Each fork is held to another design.",
    example: "Such as: use an event log, and no shared table",
  },
  library: {
    label: "Library Fork",
    detail: "Each fork builds on another library.",
    example: "Such as: use Redis",
  },
  product: {
    label: "Product Strategy Fork",
    detail: "Each fork serves another priority.",
    example: "Such as: favour first-time users",
  },
};
