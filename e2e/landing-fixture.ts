import { expect } from "@playwright/test";
import { createRepository, type TestRepository } from "@/lib/testing/repository";
import { test as base } from "./goal-fixture";

type Files = Record<string, string>;

type Proposal = { id: string; commit: string; goal_id: string; status: string; conflict_id: string | null };

type Site = {
  /** Adds the project `site`. */
  create(files: Files, settings?: object): Promise<TestRepository>;
  /** Saves an agent that writes files, which may depend on its first message. */
  writer(id: string, files: Files | ((brief: string) => Files)): Promise<void>;
  propose(title: string, files: Files | ((brief: string) => Files), settings?: object): Promise<Proposal>;
  /** Approves a proposal, and waits for its turn in the queue to end. */
  approve(proposal: Proposal): Promise<Proposal>;
};

/** Brings proposals about over REST, so that a test starts at the page that it is about. */
export const test = base.extend<{ site: Site }>({
  site: async ({ world }, use) => {
    let agents = 0;

    async function create(files, settings = {}) {
      const repository = createRepository(files);
      const project = { id: "site", repository: repository.path };
      await world.api.post("/projects", { ...project, settings: { allow_unconfined_commands: true, ...settings } });
      return repository;
    }

    function writer(id, files) {
      return world.agent(id, ({ messages }) => {
        if (messages.at(-1).role === "tool") {
          return { text: "Done." };
        }
        const written = Object.entries(typeof files === "function" ? files(messages[0].text) : files);
        return { toolCalls: written.map(([path, content]) => ({ name: "write_file", input: { path, content } })) };
      });
    }

    async function propose(title, files, settings = {}) {
      agents += 1;
      const agent_id = `coder-${agents}`;
      await writer(agent_id, files);
      const { id } = await world.api.post("/goals", {
        title,
        objective: title,
        project_id: "site",
        agent_id,
        settings,
      });
      await world.api.post(`/goals/${id}/start`);
      const pending = async () => (await world.api.get(`/proposals?goal_id=${id}&status=pending`)).items;
      await expect.poll(pending).toHaveLength(1);
      return (await pending())[0];
    }

    async function approve({ id, commit }) {
      await world.api.post(`/proposals/${id}/approve`, { commit });
      const read = () => world.api.get(`/proposals/${id}`);
      await expect.poll(read).not.toMatchObject({ status: "approved", waiting_on: null });
      return read();
    }

    await use({ create, writer, propose, approve });
  },
});
