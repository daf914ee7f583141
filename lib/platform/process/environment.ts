import { access, constants } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import { isVisible, type Mount, realPathOf } from "./visibility";

export type Environment = Record<string, string> & { PATH: string };

export const SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin";

/** Version managers look for their toolchains under HOME, which is a stand-in here. */
const TOOLCHAIN_HOMES = {
  ASDF_DATA_DIR: ".asdf",
  MISE_DATA_DIR: ".local/share/mise",
  NVM_DIR: ".nvm",
  PYENV_ROOT: ".pyenv",
  RBENV_ROOT: ".rbenv",
  RUSTUP_HOME: ".rustup",
  VOLTA_HOME: ".volta",
};

/** The only variables taken from the server. Each holds a path, and passes only if the command can see that path. */
const PATH_VARIABLES = [
  ...Object.keys(TOOLCHAIN_HOMES),
  ...["JAVA_HOME", "GOROOT", "DOTNET_ROOT", "PLAYWRIGHT_BROWSERS_PATH"],
  ...["SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"],
  ...["GIT_SSL_CAINFO", "PIP_CERT", "CARGO_HTTP_CAINFO"],
];

export async function cleanEnvironment(home: string, mounts: Mount[]): Promise<Environment> {
  const usualHomes = new Map(Object.entries(TOOLCHAIN_HOMES).map(([name, folder]) => [name, `${homedir()}/${folder}`]));
  const locate = async (file = ""): Promise<string[]> => {
    const real = path.isAbsolute(file) ? await realPathOf(file) : undefined;
    if (real === undefined || !isVisible(mounts, real)) {
      return [];
    }
    return [isVisible(mounts, file) ? file : real];
  };
  const folders = await Promise.all(
    `${process.env.PATH ?? ""}:${SYSTEM_PATH}`.split(":").map((entry) => locate(entry)),
  );
  const passed = await Promise.all(
    PATH_VARIABLES.map(async (name) => {
      const found = await locate(process.env[name] ?? usualHomes.get(name));
      return found.map((file) => [name, file]);
    }),
  );
  return {
    ...Object.fromEntries(passed.flat()),
    PATH: [...new Set(folders.flat())].join(":"),
    HOME: home,
    LANG: "C.UTF-8",
    TERM: "dumb",
    CI: "1",
    NO_COLOR: "1",
    // As root, tar restores owners, and fails without the capability to do so.
    TAR_OPTIONS: "--no-same-owner",
  };
}

/** Next's types make NODE_ENV a required variable, and a command must not inherit the server's. */
export function asProcessEnv(variables: Environment): NodeJS.ProcessEnv {
  return Object.assign(Object.create(null), variables);
}

export async function findProgram(name: string, searchPath: string): Promise<string | undefined> {
  for (const folder of searchPath.split(path.delimiter).filter((entry) => path.isAbsolute(entry))) {
    const file = `${folder}/${name}`;
    const runnable = await access(file, constants.X_OK).then(
      () => true,
      () => false,
    );
    if (runnable) {
      return file;
    }
  }
  return undefined;
}
