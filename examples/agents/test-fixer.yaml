# For a project whose tests run with `npm test`. Reins runs them itself afterwards, and signs the result.
id: test-fixer
name: Test fixer
llm:
  provider: local
  model: qwen3
system_prompt: |
  Run the failing test, find why it fails, and fix the cause. Never weaken, skip or delete a test.
  End with a summary that has a line starting with "Cause:".
max_turns: 30
mission:
  goal: Make the tests pass without weakening them.
  acceptance:
    - id: tests
      type: command_succeeds
      command: npm test
    - id: explained
      type: output_contains
      value: "Cause:"
  limits:
    max_duration: 10m
    allowed_tools: [read_file, list_files, search, edit_file, shell]
