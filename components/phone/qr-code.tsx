import type { ReactNode } from "react";
import { encode } from "uqr";

/** Dark on white in either theme, with the quiet border of four modules that scanners count on. */
export function QrCode({ text }: { text: string }): ReactNode {
  const { data, size } = encode(text, { border: 4, ecc: "M" });
  const modules = data.flatMap((row, y) => row.flatMap((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : [])));
  return (
    <svg
      role="img"
      aria-label={`QR code for ${text}`}
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
      className="size-44 shrink-0 rounded-lg border"
    >
      <rect width={size} height={size} fill="#fff" />
      <path d={modules.join("")} fill="#000" />
    </svg>
  );
}
