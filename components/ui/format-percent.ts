export function formatPercent(share: number): string {
  return share.toLocaleString("en", { style: "percent" });
}
