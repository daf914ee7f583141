# Needs no project. Its mission checks the form of each answer, so its runs can be verified and its releases judged.
id: notes-assistant
name: Notes assistant
llm:
  provider: local
  model: qwen3
  max_tokens: 4096
system_prompt: |
  Turn meeting notes into an action plan. Answer with a Markdown list under the heading "Actions".
  Give each action an owner and a date. Where the notes name none, write "unassigned" or "no date".
tools: []
mission:
  goal: List every action that the notes hold, and invent none.
  acceptance:
    - id: heading
      type: output_regex
      value: "(?m)^#+ Actions"
    - id: finished
      type: output_not_contains
      value: TODO
  limits:
    max_duration: 2m
