import { z } from "zod";
import { type Frame, pieces, type SeenMessage, SIGNATURE, TOOL_NAME, type Wire } from "./wire";

const PATH = /\/models\/([^/]+):streamGenerateContent\?alt=sse$/;

const statuses: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  503: "UNAVAILABLE",
};

const result = z.union([
  z.object({ content: z.string() }).transform(({ content }) => content),
  z.object({ error: z.string() }).transform(({ error }) => error),
]);

const part = z.object({
  text: z.string().min(1).optional(),
  thought: z.boolean().optional(),
  functionCall: z.object({ name: z.string().regex(TOOL_NAME), args: z.looseObject({}) }).optional(),
  functionResponse: z.object({ name: z.string(), response: result }).optional(),
});

const content = z.object({ role: z.enum(["user", "model"]), parts: z.array(part).min(1) });

type Content = z.infer<typeof content>;

const request = z.object({
  systemInstruction: z.object({ parts: z.array(part) }).optional(),
  contents: z.array(content).min(1),
  tools: z.array(z.object({ functionDeclarations: z.array(z.object({ name: z.string() })) })).default([]),
  generationConfig: z.object({ maxOutputTokens: z.int().min(1) }),
});

function textOf(parts: Content["parts"]): string {
  return parts.map(({ text = "", thought }) => (thought ? "" : text)).join("");
}

function toSeen({ role, parts }: Content): SeenMessage[] {
  if (role === "model") {
    return [{ role: "assistant", text: textOf(parts) }];
  }
  return parts.map(({ text = "", functionResponse }) =>
    functionResponse ? { role: "tool", text: functionResponse.response } : { role, text },
  );
}

function requireResponses(contents: Content[]): void {
  for (const [index, { parts }] of contents.entries()) {
    const calls = parts.filter((sent) => sent.functionCall);
    const responses = contents[index + 1]?.parts.filter((sent) => sent.functionResponse) ?? [];
    if (calls.length !== responses.length) {
      throw new Error("A turn of function calls needs one turn with as many function responses.");
    }
  }
}

function parseArguments(input: string): unknown {
  try {
    return JSON.parse(input || "{}");
  } catch {
    return undefined;
  }
}

function chunk(model: string, candidate: object, fields: object = {}): Frame {
  return {
    data: { candidates: [{ ...candidate, index: 0 }], modelVersion: model, responseId: "response-1", ...fields },
  };
}

export const gemini: Wire = {
  serves: (path) => PATH.test(path),
  read(body, path) {
    const { systemInstruction, contents, tools, generationConfig } = request.parse(body);
    requireResponses(contents);
    return {
      model: decodeURIComponent(PATH.exec(path)?.[1] ?? ""),
      system: textOf(systemInstruction?.parts ?? []),
      messages: contents.flatMap(toSeen),
      tools: tools.flatMap((tool) => tool.functionDeclarations).map(({ name }) => name),
      maxTokens: generationConfig.maxOutputTokens,
    };
  },
  content({ model, reasoning, text, calls }) {
    const parts = [
      ...pieces(reasoning).map((piece) => ({ text: piece, thought: true })),
      ...pieces(text).map((piece) => ({ text: piece })),
      ...calls
        .map(({ id, name, input }) => ({ id: id || undefined, name, args: parseArguments(input) }))
        .filter(({ args }) => args !== undefined)
        .map((functionCall, index) => ({
          functionCall,
          thoughtSignature: reasoning && index === 0 ? SIGNATURE : undefined,
        })),
    ];
    return parts.map((sent) => chunk(model, { content: { role: "model", parts: [sent] } }));
  },
  ending({ model, calls, finish, usage }) {
    const broken = calls.find(({ input }) => parseArguments(input) === undefined);
    const stop = broken
      ? {
          finishReason: "MALFORMED_FUNCTION_CALL",
          finishMessage: `Malformed function call: ${broken.name}(${broken.input}`,
        }
      : { finishReason: "STOP" };
    const candidate = finish ? { finishReason: { length: "MAX_TOKENS", filtered: "SAFETY" }[finish] } : stop;
    const usageMetadata = usage && {
      promptTokenCount: usage.input,
      cachedContentTokenCount: usage.cached,
      candidatesTokenCount: usage.output,
      totalTokenCount: usage.input + usage.output,
    };
    return [chunk(model, candidate, { usageMetadata: usageMetadata ?? undefined })];
  },
  errorBody({ status, message, retryAfterSeconds }) {
    const retry = { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: `${retryAfterSeconds}s` };
    const details = retryAfterSeconds === undefined ? undefined : [retry];
    return { error: { code: status, message, status: statuses[status] ?? "INTERNAL", details } };
  },
  errorFrame: (refusal) => ({ data: gemini.errorBody(refusal) }),
};
