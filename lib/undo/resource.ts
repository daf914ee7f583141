import { found } from "@/lib/base/errors";
import { db, type Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { rememberSecret } from "@/lib/platform/masking";
import { unseal } from "@/lib/platform/secrets";
import { openEach } from "@/lib/platform/stored-secrets";
import type { Resource } from "@/prisma/generated/client";
import { fieldNames } from "./schema";

export async function loadResource(reader: Reader, id: string): Promise<Resource> {
  return found(await reader.resource.findUnique({ where: { id } }), "resource", id);
}

export function fieldsOf(resource: Pick<Resource, "fields">): string[] {
  return fromJson(fieldNames, resource.fields);
}

export function authorizationOf({ username, token }: Pick<Resource, "username" | "token">): string | null {
  if (token === null) {
    return null;
  }
  const secret = unseal(token);
  const credential = username === null ? secret : Buffer.from(`${username}:${secret}`).toString("base64");
  rememberSecret(secret);
  rememberSecret(credential);
  return `${username === null ? "Bearer" : "Basic"} ${credential}`;
}

export async function rememberResourceSecrets(): Promise<void> {
  const rows = await db().resource.findMany({ select: { id: true, username: true, token: true } });
  openEach("resource", rows, authorizationOf);
}
