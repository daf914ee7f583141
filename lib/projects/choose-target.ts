import { isReinsError, ReinsError } from "@/lib/base/errors";
import { didYouMean } from "@/lib/base/issues";
import { askRepository, isLocal, type Remote } from "./store";

/** A name may hold U+2028, at which a dot would stop. */
const BRANCH_LINE = /^[0-9a-f]+\trefs\/heads\/([^\n]+)/gm;

/** Checks the branch that a person named, or finds the repository's own default. */
export async function chooseTarget(remote: Remote, wanted: string | undefined): Promise<string> {
  const listing = await listRefs(remote);
  const branches = [...listing.matchAll(BRANCH_LINE)].flatMap(([, name]) => name ?? []);
  if (branches.length === 0) {
    throw new ReinsError(
      "invalid_input",
      `repository: ${remote.repository} is empty: it has no branch with a commit. Make a first commit, then try again.`,
    );
  }
  const choices = wanted === undefined ? defaultsOf(remote, listing, branches) : [wanted];
  const target = choices.find((choice) => choice !== undefined && branches.includes(choice));
  if (target === undefined) {
    const cause =
      wanted === undefined
        ? "The repository's HEAD is detached or names no branch, so it has no default."
        : `The repository has no branch "${wanted}".${didYouMean(wanted, branches)}`;
    const some = branches.slice(0, 5).join(", ");
    throw new ReinsError("invalid_input", `target_branch: ${cause} Name one of its branches, such as: ${some}.`);
  }
  return target;
}

/** A clone's HEAD is only the branch that its owner is working on, so its origin's default comes first. */
function defaultsOf(remote: Remote, listing: string, branches: string[]): (string | undefined)[] {
  const origins = /^ref: refs\/remotes\/origin\/([^\t]+)\trefs\/remotes\/origin\/HEAD$/m.exec(listing)?.[1];
  const head = /^ref: refs\/heads\/([^\t]+)\tHEAD$/m.exec(listing)?.[1];
  return [isLocal(remote) ? origins : undefined, head, branches.length === 1 ? branches[0] : undefined];
}

async function listRefs(remote: Remote): Promise<string> {
  try {
    return await askRepository(remote, ["ls-remote", "--symref", "--", remote.repository, "HEAD", "refs/heads/*"], {});
  } catch (error) {
    throw isReinsError(error) ? new ReinsError("invalid_input", `repository: ${error.message}`) : error;
  }
}
