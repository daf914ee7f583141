import { z } from "zod";

/** The top folder of a repository. `text` is empty for a file that is absent, or is not one of `READ_FILES`. */
export type TopFolder = { has(name: string): boolean; text(name: string): string };

export type Commands = { setup?: string | undefined; build?: string | undefined; test?: string | undefined };

export type Ecosystem = {
  /** Any one of these files shows that it is in use. */
  markers: string[];
  commands(folder: TopFolder): Commands;
  hosts: string[];
};

export type Language = {
  /** Where its tools are installed, below the home folder or a variable. None of these holds credentials. */
  toolchains: string[];
  /** The first that matches is taken. */
  ecosystems: Ecosystem[];
};

const PYTHON_MANIFESTS = ["pyproject.toml", "setup.py", "requirements.txt", "requirements-dev.txt"];

export const READ_FILES = ["package.json", "Makefile", ...PYTHON_MANIFESTS];

const NPM_HOSTS = ["registry.npmjs.org"];
const PYPI_HOSTS = ["pypi.org", "files.pythonhosted.org"];

const packageJson = z.object({ scripts: z.object({ build: z.string().optional(), test: z.string().optional() }) });

function scriptsIn(folder: TopFolder): z.infer<typeof packageJson>["scripts"] {
  try {
    return packageJson.parse(JSON.parse(folder.text("package.json"))).scripts;
  } catch {
    return {};
  }
}

function nodeCommands(tool: string, install: string): Ecosystem["commands"] {
  return (folder) => {
    const { build, test } = scriptsIn(folder);
    return {
      setup: `${tool} ${install}`,
      build: build ? `${tool} run build` : undefined,
      test: test && !test.includes("no test specified") ? `${tool} run test` : undefined,
    };
  };
}

function pythonTests(folder: TopFolder, python: string): string | undefined {
  if (PYTHON_MANIFESTS.some((name) => folder.text(name).includes("pytest"))) {
    return `${python} -m pytest`;
  }
  const tests = ["tests", "test"].find((name) => folder.has(name));
  return tests && `${python} -m unittest discover -s ${tests}`;
}

function pipCommands(folder: TopFolder): Commands {
  const lists = PYTHON_MANIFESTS.filter((name) => name.endsWith(".txt") && folder.has(name));
  const isPackage = folder.has("setup.py") || /^\[(project|build-system)\]/m.test(folder.text("pyproject.toml"));
  const test = pythonTests(folder, ".venv/bin/python");
  const wanted = [...lists.map((name) => `-r ${name}`), isPackage && "-e .", test?.endsWith("pytest") && "pytest"];
  const packages = wanted.filter(Boolean).join(" ");
  return packages === "" ? {} : { setup: `python3 -m venv .venv && .venv/bin/pip install ${packages}`, test };
}

export const languages: Language[] = [
  {
    toolchains: ["$NVM_DIR", "~/.nvm", "~/.volta", "~/.local/share/fnm", "~/.local/share/pnpm", "~/.bun/bin"],
    ecosystems: [
      { markers: ["pnpm-lock.yaml"], commands: nodeCommands("pnpm", "install --frozen-lockfile"), hosts: NPM_HOSTS },
      {
        markers: ["bun.lock", "bun.lockb"],
        commands: nodeCommands("bun", "install --frozen-lockfile"),
        hosts: NPM_HOSTS,
      },
      {
        markers: [".yarnrc.yml"],
        commands: nodeCommands("yarn", "install --immutable"),
        hosts: [...NPM_HOSTS, "registry.yarnpkg.com", "repo.yarnpkg.com"],
      },
      {
        markers: ["yarn.lock"],
        commands: nodeCommands("yarn", "install --frozen-lockfile"),
        hosts: [...NPM_HOSTS, "registry.yarnpkg.com"],
      },
      { markers: ["package-lock.json", "npm-shrinkwrap.json"], commands: nodeCommands("npm", "ci"), hosts: NPM_HOSTS },
      { markers: ["package.json"], commands: nodeCommands("npm", "install --no-package-lock"), hosts: NPM_HOSTS },
    ],
  },
  {
    toolchains: [
      ...["$PYENV_ROOT", "~/.pyenv", "~/.local/bin", "~/.local/share/uv/python"],
      ...["~/.local/share/uv/tools", "~/.local/share/pipx/venvs", "~/.local/share/pypoetry/venv"],
    ],
    ecosystems: [
      {
        markers: ["uv.lock"],
        commands: (folder) => ({ setup: "uv sync --frozen", test: pythonTests(folder, "uv run --frozen python") }),
        hosts: PYPI_HOSTS,
      },
      {
        markers: ["poetry.lock"],
        commands: (folder) => ({ setup: "poetry install", test: pythonTests(folder, "poetry run python") }),
        hosts: PYPI_HOSTS,
      },
      { markers: PYTHON_MANIFESTS, commands: pipCommands, hosts: PYPI_HOSTS },
    ],
  },
  {
    toolchains: ["$CARGO_HOME/bin", "~/.cargo/bin", "$RUSTUP_HOME", "~/.rustup"],
    ecosystems: [
      {
        markers: ["Cargo.toml"],
        commands: () => ({ setup: "cargo fetch", build: "cargo build", test: "cargo test" }),
        hosts: ["index.crates.io", "static.crates.io"],
      },
    ],
  },
  {
    toolchains: ["$GOROOT", "~/go/bin"],
    ecosystems: [
      {
        markers: ["go.mod"],
        commands: () => ({ setup: "go mod download", build: "go build ./...", test: "go test ./..." }),
        hosts: ["proxy.golang.org", "sum.golang.org"],
      },
    ],
  },
  {
    toolchains: ["$RBENV_ROOT", "~/.rbenv"],
    ecosystems: [
      {
        markers: ["Gemfile"],
        commands: (folder) => ({
          // The setting lands in the stand-in home, so the gems do too.
          setup: 'bundle config set --global path "$HOME/gems" && bundle install',
          test: folder.has("spec") ? "bundle exec rspec" : "bundle exec rake test",
        }),
        hosts: ["rubygems.org", "index.rubygems.org"],
      },
    ],
  },
];

/** Version managers that serve any language. */
export const SHARED_TOOLCHAINS = ["$ASDF_DATA_DIR", "~/.asdf", "$MISE_DATA_DIR", "~/.local/share/mise"];

/** For a repository whose languages have no command of their own. */
export function makeCommands(folder: TopFolder): Commands {
  const run = (...targets: string[]): string | undefined => {
    const target = targets.find((name) => new RegExp(`^${name}\\s*:(?!=)`, "m").test(folder.text("Makefile")));
    return target && `make ${target}`;
  };
  return { build: run("build", "all"), test: run("test", "check") };
}
