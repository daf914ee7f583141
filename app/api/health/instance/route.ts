import { answerChallenge } from "@/lib/inbox/phone/check-reach";

export function GET(request: Request): Response {
  const challenge = new URL(request.url).searchParams.get("challenge") ?? "";
  return new Response(answerChallenge(challenge), { headers: { "cache-control": "no-store" } });
}
