# Needs `npm install -g opencode-ai` on the server, and a grant of a provider's key and host.
id: opencode
name: OpenCode
harness:
  kind: acp
  command: [opencode, acp]
  env:
    OPENCODE_PURE: "1"
    OPENCODE_DISABLE_AUTOUPDATE: "1"
    OPENCODE_DISABLE_MODELS_FETCH: "1"
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1"
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1"
  auto_allow: [read, search, think, edit, delete, move, execute]
max_turns: 200
