import { Braces, FileText, type LucideIcon } from "lucide-react";
import type { ResourceView } from "@/lib/undo/schema";

export const resourceKinds: Record<ResourceView["kind"], { icon: LucideIcon; label: string; hint: string }> = {
  json_record: { icon: Braces, label: "JSON record", hint: "Named fields, written by JSON Patch." },
  webdav_text: { icon: FileText, label: "WebDAV document", hint: "UTF-8 text, written whole." },
};
