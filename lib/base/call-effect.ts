import { z } from "zod";

/**
 * What came of a call to an MCP tool that is not read-only.
 * - `simulated`: a simulation made it, so it was not sent.
 * - `answered`: it was sent, and the server answered.
 * - `unknown`: it was sent, and nobody can say yet whether it took effect.
 * - `happened`: no answer came, and a person found that it took effect.
 * - `not_happened`: it was turned away, or a person found that it took no effect.
 * - `not_repeated`: an earlier attempt at the same work had made it, so it was not sent.
 */
export const callEffect = z.enum(["simulated", "answered", "unknown", "happened", "not_happened", "not_repeated"]);

export type CallEffect = z.infer<typeof callEffect>;
