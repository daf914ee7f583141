// The SDK checks what an agent sends of its own accord, but not its answers. These are the parts that Reins relies on.
import { z } from "zod";
import { RunFailure } from "../../failures";

const needed = {
  initialize: z.object({ protocolVersion: z.number() }),
  "session/new": z.object({ sessionId: z.string().min(1) }),
  "session/prompt": z.object({
    stopReason: z.enum(["end_turn", "max_tokens", "max_turn_requests", "refusal", "cancelled"]),
  }),
};

export function checkedAnswer<Answer>(method: keyof typeof needed, answer: Answer): Answer {
  const schema = needed[method];
  if (!schema.safeParse(answer).success) {
    const fields = Object.keys(schema.shape).join(", ");
    throw new RunFailure("harness", `The agent answered ${method} with no valid ${fields}. Check that it speaks ACP.`);
  }
  return answer;
}
