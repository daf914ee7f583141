import { found } from "@/lib/base/errors";
import { db, type Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { log } from "@/lib/platform/log";
import { seal, unseal } from "@/lib/platform/secrets";
import type { Project as ProjectRow } from "@/prisma/generated/client";
import { rememberCredentials } from "./credentials";
import { type ProjectSettings, projectSettings } from "./settings";

export type Project = {
  id: string;
  /** An absolute path, or a URL without its credentials. */
  repository: string;
  /** `user:password`, each percent-encoded as in a URL. */
  credentials: string | null;
  targetBranch: string;
  settings: ProjectSettings;
  sample: boolean;
};

export function projectFrom(row: ProjectRow): Project {
  return {
    id: row.id,
    repository: row.repository,
    credentials: row.credentials && unseal(row.credentials),
    targetBranch: row.targetBranch,
    settings: fromJson(projectSettings, row.settings),
    sample: row.sample,
  };
}

export function columnsOf(project: Project): Omit<ProjectRow, "createdAt"> {
  const { credentials, settings } = project;
  return { ...project, credentials: credentials && seal(credentials), settings: JSON.stringify(settings) };
}

export async function projectRow(reader: Reader, id: string): Promise<ProjectRow> {
  return found(await reader.project.findUnique({ where: { id } }), "project", id);
}

export async function loadProject(reader: Reader, id: string): Promise<Project> {
  return projectFrom(await projectRow(reader, id));
}

export async function rememberProjectSecrets(): Promise<void> {
  for (const { id, credentials } of await db().project.findMany()) {
    try {
      rememberCredentials(credentials && unseal(credentials));
    } catch (error) {
      // The server must still start, or nobody could enter the secret again.
      log().warn({ err: error, project: id }, "A project's credentials cannot be read");
    }
  }
}
