import { expect, test } from "vitest";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { createAgent, reins, withRuntime } from "@/lib/testing/runtime";
import { loadGrant } from "./grants";

withRuntime();

const UNDER_ANOTHER_KEY = Buffer.alloc(64).toString("base64");

test("credentials that no longer decrypt are shown as lost, and stay until others are given", async () => {
  const { id } = await createAgent(() => ({ text: "Done." }));
  await reins.harnesses.changeGrant({ id, credentials: { OLD: "the old secret" }, allowed_hosts: ["example.com"] });
  await transact((tx) => tx.harnessGrant.update({ where: { agentId: id }, data: { credentials: UNDER_ANOTHER_KEY } }));
  const lost = { credentials: [], credentials_lost: true, allowed_hosts: ["example.com"] };
  expect(await reins.harnesses.grant({ id })).toMatchObject(lost);
  expect(await reins.harnesses.changeGrant({ id, in_simulations: true })).toMatchObject(lost);
  await expect(loadGrant(db(), id)).rejects.toThrow("master.key");

  await reins.harnesses.changeGrant({ id, credentials: { NEW: "the new secret" } });
  expect(await reins.harnesses.grant({ id })).toMatchObject({ credentials: ["NEW"], credentials_lost: false });
  expect(await loadGrant(db(), id)).toEqual({
    credentials: { NEW: "the new secret" },
    allowed_hosts: ["example.com"],
    readable_paths: [],
    in_simulations: true,
  });
});
