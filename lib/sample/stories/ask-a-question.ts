import { LAST_RESULT } from "@/lib/models/script";
import { agentId, SAMPLE } from "../cast";
import { LIBRARY_TESTS } from "../library";
import { call, goalHeading, reading, type Story, scene, summary, writing } from "../story";

const goal = {
  title: "Add a guide for contributors",
  objective: "Add a CONTRIBUTING.md that says how to run the tests and where to report a bug.",
  project_id: SAMPLE,
  agent_id: agentId("coder"),
};

const GUIDE = `# Contributing

Add a test with each change, and run \`${LIBRARY_TESTS}\`.

## Where to report a bug

${LAST_RESULT}
`;

export const askAQuestion: Story = {
  goal,
  script: [
    scene("coder", goalHeading(goal), [
      reading("I will see what the repository says already.", "README.md", "package.json"),
      {
        text: "Nothing here says where bugs go, and I should not make that up.",
        tool_calls: [call("ask_human", { question: "Where should people report a bug? I will quote your answer." })],
      },
      writing("That is all that I needed.", { "CONTRIBUTING.md": GUIDE }),
      summary("I added CONTRIBUTING.md. It gives the test command, and quotes your answer on where to report a bug."),
    ]),
  ],
};
