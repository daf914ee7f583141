import type { InboxItem } from "../schema";

export type Entry = Omit<InboxItem, "since" | "apply_at"> & { since: Date; applyAt?: Date | null };
