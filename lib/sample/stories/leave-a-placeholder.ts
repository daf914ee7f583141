import { agentId } from "../cast";
import { type Story, scene, summary } from "../story";

const input = "Write notes for plainly 1.1, which adds `bytes`. Its release date is not set.";

/** The model that the failing output tells the reader to switch to. */
export const MENDED_MODEL = "scripted-careful-writer";

function notes(openQuestion: string): string {
  return `## Highlights\n\n- \`bytes\` is new.\n\n## Open questions\n\n- ${openQuestion}`;
}

export const leaveAPlaceholder: Story = {
  run: { agent_id: agentId("writer"), input, simulation: false },
  script: [
    scene("writer", input, [
      summary(`${notes("Release date: TODO")}

That placeholder fails my mission, and leaves a regression check. To see the check pass, change my model to ${MENDED_MODEL} and run it again.`),
    ]),
    { model: MENDED_MODEL, task: input, replies: [summary(notes("When will it be released?"))] },
  ],
};
