import { agentId, SAMPLE } from "../cast";
import { ORDINAL, ordinalCases, testFile } from "../library";
import { goalHeading, reading, type Story, scene, testedSummary, writing } from "../story";

const goal = {
  title: "Fix 11st, 12nd and 13rd",
  objective: '`ordinal(11)` answers "11st", and 12 and 13 are wrong in the same way. Fix it, and add a test.',
  project_id: SAMPLE,
  agent_id: agentId("coder"),
  settings: { require_tests: true },
};

const fixed = ORDINAL.replace(
  '  return number + (SUFFIXES[number % 10] ?? "th");',
  `  const lastTwo = number % 100;
  if (lastTwo >= 11 && lastTwo <= 13) {
    return \`\${number}th\`;
  }
  return number + (SUFFIXES[number % 10] ?? "th");`,
);

const explained = fixed.replace(
  "  if (",
  "  // Eleventh, twelfth and thirteenth do not end like first, second and third.\n  if (",
);

const teens = {
  ...ordinalCases,
  "ends 11, 12 and 13 in th": { "ordinal(11)": "11th", "ordinal(12)": "12th", "ordinal(13)": "13th" },
};

const hundreds = {
  ...teens,
  "does the same in every hundred": { "ordinal(111)": "111th", "ordinal(1012)": "1012th", "ordinal(121)": "121st" },
};

export const fixABug = {
  goal,
  script: [
    scene(
      "coder",
      goalHeading(goal),
      [
        reading("I will start with the function and its tests.", "src/ordinal.js", "test/ordinal.test.js"),
        writing("The suffix goes by the last digit alone, and no test covers the teens. I will mend both.", {
          "src/ordinal.js": fixed,
          "test/ordinal.test.js": testFile("ordinal", teens),
        }),
        ...testedSummary(
          '`ordinal` chose its suffix by the last digit alone, so 11 became "11st". It now looks at the last two ' +
            'digits first, and ends 11, 12 and 13 in "th". A new test holds that.',
        ),
      ],
      [
        writing("I am scripted and cannot read your feedback, so here is the one revision that I know.", {
          "src/ordinal.js": explained,
          "test/ordinal.test.js": testFile("ordinal", hundreds),
        }),
        ...testedSummary(
          "Your feedback reached me, and a real model would act on it. I am scripted, so my revision is always the " +
            'same: `ordinal` still ends 11, 12 and 13 in "th", a comment now says why, and a test covers 111 and 1012.',
        ),
      ],
    ),
  ],
} satisfies Story;
