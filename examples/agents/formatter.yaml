# Needs no model. It runs the project's own `format` script, and what that changes becomes a proposal.
id: formatter
name: Formatter
harness:
  kind: command
  command: [npm, run, format]
