import { LAST_RESULT } from "@/lib/models/script";
import { agentId } from "../cast";
import { POST_NOTICE, READ_NOTICES } from "../noticeboard";
import { call, goalHeading, type Story, scene, summary } from "../story";

const goal = {
  title: "Post a notice through an MCP tool",
  objective: "Ask for feedback on the noticeboard, which is a small MCP server that comes with the sample.",
  agent_id: agentId("announcer"),
};

export const postANotice: Story = {
  goal,
  script: [
    scene("announcer", goalHeading(goal), [
      { text: "First I will see what is on the board.", tool_calls: [call(READ_NOTICES, {})] },
      {
        text: "Now I will post. That cannot be undone, so it waits for a person.",
        tool_calls: [call(POST_NOTICE, { text: "Which function should the library get next?" })],
        if_failed: summary("I could not read the board, so I posted nothing.").text,
      },
      {
        ...summary(`I posted the notice. The result of the call was:\n\n\`\`\`text\n${LAST_RESULT}\n\`\`\``),
        if_failed: summary("The call was refused or failed, so the notice is not on the board.").text,
      },
    ]),
  ],
};
