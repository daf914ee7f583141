import { JSON_SCHEMA_OUTPUT_REGISTRY } from "@orpc/zod/zod4";
import { z } from "zod";

const headers = z.object({ "content-type": z.string(), "content-disposition": z.string() });

type Body = ReadableStream<Uint8Array>;

/** The output of an operation that streams a file. Its route needs `outputStructure: "detailed"`. */
export function downloadOf(contentMediaType: string): z.ZodObject<{ headers: typeof headers; body: z.ZodType<Body> }> {
  const body = z.instanceof(ReadableStream<Uint8Array>);
  return z.object({ headers, body: body.register(JSON_SCHEMA_OUTPUT_REGISTRY, { type: "string", contentMediaType }) });
}

export function asDownload(name: string, type: string, body: Body): z.infer<ReturnType<typeof downloadOf>> {
  const disposition = `attachment; filename="${name.replace(/[^\w.-]/g, "_")}"`;
  return { headers: { "content-type": type, "content-disposition": disposition }, body };
}
