export const axis = { tickLine: false, axisLine: false, tick: { fill: "var(--color-muted)", fontSize: 11 } };

export const still = { isAnimationActive: false };

export const tip = {
  ...still,
  contentStyle: {
    background: "var(--color-overlay)",
    border: "1px solid var(--color-line)",
    borderRadius: 8,
    padding: "4px 10px",
  },
  itemStyle: { padding: 0 },
};
