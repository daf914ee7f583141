import { isReady } from "@/lib/coordinator/runtime";

export function GET(): Response {
  const [status, code] = isReady() ? ["ready", 200] : ["unavailable", 503];
  return Response.json({ status }, { status: code, headers: { "cache-control": "no-store" } });
}
