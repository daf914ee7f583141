/** `attention` is amber, and means that a person is needed. `unsure` is hollow, so that it never reads as passed. */
export const tones = {
  neutral: { text: "text-muted", box: "border-line bg-subtle" },
  active: { text: "text-accent", box: "border-accent/20 bg-accent-soft" },
  attention: { text: "text-attention", box: "border-attention/25 bg-attention-soft" },
  ok: { text: "text-ok", box: "border-ok/20 bg-ok-soft" },
  danger: { text: "text-danger", box: "border-danger/20 bg-danger-soft" },
  unsure: { text: "text-muted", box: "border-muted/60 border-dashed" },
};

export type Tone = keyof typeof tones;
