import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { DownloadLink } from "@/components/ui/button";

export const KEY_FILE = "reins-key.json";

export function PublicKeyLink(): ReactNode {
  return (
    <DownloadLink href="/api/v1/proof-key" download={KEY_FILE}>
      <KeyRound />
      Public key
    </DownloadLink>
  );
}
