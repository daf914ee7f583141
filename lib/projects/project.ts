import { found } from "@/lib/base/errors";
import { db, type Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { rememberSecret } from "@/lib/platform/masking";
import { seal, unseal } from "@/lib/platform/secrets";
import { openEach } from "@/lib/platform/stored-secrets";
import type { Project as ProjectRow } from "@/prisma/generated/client";
import { rememberCredentials } from "./credentials";
import type { GitHub } from "./github";
import { githubAddress } from "./schema";
import { type ProjectSettings, projectSettings } from "./settings";

export type Project = {
  id: string;
  /** An absolute path, or a URL without its credentials. */
  repository: string;
  /** `user:password`, each percent-encoded as in a URL. */
  credentials: string | null;
  github: GitHub | null;
  targetBranch: string;
  settings: ProjectSettings;
  sample: boolean;
};

export function githubAddressOf({ github }: ProjectRow): Omit<GitHub, "token"> | null {
  return github === null ? null : fromJson(githubAddress, github);
}

export function projectFrom(row: ProjectRow): Project {
  const address = githubAddressOf(row);
  return {
    id: row.id,
    repository: row.repository,
    credentials: row.credentials && unseal(row.credentials),
    github: address && row.githubToken ? { ...address, token: unseal(row.githubToken) } : null,
    targetBranch: row.targetBranch,
    settings: fromJson(projectSettings, row.settings),
    sample: row.sample,
  };
}

export function columnsOf(project: Project): Omit<ProjectRow, "createdAt"> {
  const { credentials, github, settings } = project;
  return {
    ...project,
    credentials: credentials && seal(credentials),
    github: github && JSON.stringify(githubAddress.parse(github)),
    githubToken: github && seal(github.token),
    settings: JSON.stringify(settings),
  };
}

export async function projectRow(reader: Reader, id: string): Promise<ProjectRow> {
  return found(await reader.project.findUnique({ where: { id } }), "project", id);
}

export async function loadProject(reader: Reader, id: string): Promise<Project> {
  return projectFrom(await projectRow(reader, id));
}

export async function rememberProjectSecrets(): Promise<void> {
  openEach("project", await db().project.findMany(), ({ credentials, githubToken }) => {
    rememberSecret(githubToken ? unseal(githubToken) : "");
    rememberCredentials(credentials && unseal(credentials));
  });
}
