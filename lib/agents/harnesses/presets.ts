import type { CallKind, Preset } from "./schema";

/** Calls that can do nothing beyond what the sandbox allows. */
const CONTAINED: CallKind[] = ["read", "search", "think", "edit", "delete", "move", "execute"];

export const presets: Preset[] = [
  {
    id: "claude-code",
    name: "Claude Code",
    install: "npm install -g @agentclientprotocol/claude-agent-acp",
    harness: { kind: "acp", command: ["claude-agent-acp"], auto_allow: CONTAINED },
    credentials: ["ANTHROPIC_API_KEY"],
    allowed_hosts: ["api.anthropic.com"],
    tested: false,
  },
  {
    id: "codex",
    name: "Codex",
    install: "npm install -g @agentclientprotocol/codex-acp",
    harness: {
      kind: "acp",
      command: ["codex-acp"],
      // The sandbox of Reins takes the place of its own.
      env: { INITIAL_AGENT_MODE: "agent-full-access", NO_BROWSER: "1" },
      auth_method: "api-key",
      auto_allow: CONTAINED,
    },
    credentials: ["OPENAI_API_KEY"],
    allowed_hosts: ["api.openai.com"],
    tested: false,
  },
  {
    id: "gemini-cli",
    name: "Gemini CLI",
    install: "npm install -g @google/gemini-cli",
    harness: { kind: "acp", command: ["gemini", "--acp"], auth_method: "gemini-api-key", auto_allow: CONTAINED },
    credentials: ["GEMINI_API_KEY"],
    allowed_hosts: ["generativelanguage.googleapis.com"],
    tested: false,
  },
  {
    id: "opencode",
    name: "OpenCode",
    install: "npm install -g opencode-ai",
    harness: {
      kind: "acp",
      command: ["opencode", "acp"],
      env: {
        OPENCODE_PURE: "1",
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      },
      auto_allow: CONTAINED,
    },
    credentials: ["ANTHROPIC_API_KEY"],
    allowed_hosts: ["api.anthropic.com"],
    tested: true,
  },
];
