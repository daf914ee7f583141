import { agentId, SAMPLE } from "../cast";
import { testFile } from "../library";
import { reading, type Story, scene, summary, writing } from "../story";

const input = "Try out a function that writes 0.256 as 26%.";

const PERCENT = `/** percent(0.256) is "26%". */
export function percent(share) {
  return \`\${Math.round(share * 100)}%\`;
}
`;

export const simulate: Story = {
  run: { agent_id: agentId("coder"), input, project_id: SAMPLE, simulation: true },
  script: [
    scene("coder", input, [
      reading("I will follow the shape of an existing function.", "src/list.js"),
      writing("Here it is, with a test.", {
        "src/percent.js": PERCENT,
        "test/percent.test.js": testFile("percent", { "rounds to a whole number": { "percent(0.256)": "26%" } }),
      }),
      summary("I added `percent` and a test, which I did not run. A simulation keeps its diff and proposes nothing."),
    ]),
  ],
};
