import { isReinsError, ReinsError } from "@/lib/base/errors";
import { db, type Reader } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { type Origin, recordChange } from "@/lib/platform/events/log";
import { seal } from "@/lib/platform/secrets";
import type { Resource } from "@/prisma/generated/client";
import { authorizationOf, fieldsOf, loadResource } from "./resource";
import type { NewResource, ResourceChanges } from "./schema";
import { Source } from "./source";
import { holding } from "./states";

type Settings = Pick<Resource, "fields" | "username" | "token" | "allowPrivateHost">;

const UNSET: Settings = { fields: "[]", username: null, token: null, allowPrivateHost: false };

export async function createResource(by: Origin, input: NewResource): Promise<Resource> {
  const { id, kind } = input;
  const url = new URL(input.url).href;
  const data = { id, kind, url, ...settingsFrom(input, UNSET), sampleText: null, createdAt: new Date() };
  await refuseTakenId(db(), id);
  await requireUsable(data);
  return transact(async (tx) => {
    await refuseTakenId(tx, id);
    recordChange(tx, by, { kind: "resource", id, action: "created" });
    return tx.resource.create({ data });
  });
}

export async function updateResource(by: Origin, changes: ResourceChanges): Promise<Resource> {
  const { id } = changes;
  const resource = await loadResource(db(), id);
  const data = settingsFrom(changes, resource);
  await requireUsable({ ...resource, ...data });
  return transact(async (tx) => {
    if ((await loadResource(tx, id)).url !== resource.url) {
      throw new ReinsError("conflict", `Resource "${id}" was replaced meanwhile. Read it again.`);
    }
    recordChange(tx, by, { kind: "resource", id, action: "updated" });
    return tx.resource.update({ where: { id }, data });
  });
}

export function removeResource(by: Origin, id: string): Promise<Resource> {
  return transact(async (tx) => {
    await loadResource(tx, id);
    const open = await tx.change.findFirst({ where: { status: { in: holding }, steps: { some: { resourceId: id } } } });
    if (open) {
      throw new ReinsError("conflict", `The change "${open.title}" still needs resource "${id}". Settle it first.`);
    }
    recordChange(tx, by, { kind: "resource", id, action: "removed" });
    return tx.resource.delete({ where: { id } });
  });
}

function settingsFrom(given: Omit<ResourceChanges, "id">, current: Settings): Settings {
  const { fields, token, username = current.username, allow_private_host = current.allowPrivateHost } = given;
  return {
    fields: fields ? JSON.stringify([...new Set(fields)]) : current.fields,
    username,
    token: token === undefined ? current.token : token && seal(token),
    allowPrivateHost: allow_private_host,
  };
}

async function refuseTakenId(reader: Reader, id: string): Promise<void> {
  if (await reader.resource.findUnique({ where: { id } })) {
    throw new ReinsError("conflict", `id: There is already a resource "${id}". Edit it, or choose another id.`);
  }
}

async function requireUsable(resource: Resource): Promise<void> {
  const hasFields = fieldsOf(resource).length > 0;
  if (resource.kind === "json_record" && !hasFields) {
    throw new ReinsError("invalid_input", "fields: Name the top-level fields of the record that Reins may change.");
  }
  if (resource.kind === "webdav_text" && hasFields) {
    throw new ReinsError("invalid_input", "fields: A webdav_text document is written whole. Leave this out.");
  }
  if (resource.username !== null && resource.token === null) {
    throw new ReinsError("invalid_input", "token: A username needs its password. Give that as token.");
  }
  if (/[^ -~]/.test(authorizationOf(resource) ?? "")) {
    throw new ReinsError("invalid_input", "token: A bearer token must be ASCII. For a password, give username too.");
  }
  try {
    await new Source(resource).readVersion();
  } catch (error) {
    throw isReinsError(error) ? new ReinsError("invalid_input", `url: ${error.message}`) : error;
  }
}
