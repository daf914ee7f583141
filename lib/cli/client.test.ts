import { once } from "node:events";
import { createServer } from "node:http";
import { setImmediate as nextTurn } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { perform } from "./client";

test("a stream's events come out as they went in, wherever its chunks are cut", async () => {
  let chunks: Buffer[] = [];
  const server = createServer(async (_request, response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const chunk of chunks) {
      response.write(chunk);
      await nextTurn();
    }
    response.end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  vi.stubEnv("REINS_URL", `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv("REINS_TOKEN", "token");

  const text = fc.string({ unit: fc.constantFrom(..."a\n\r\u2028é😀:", "data: ", "event: error") });
  await fc.assert(
    fc.property(fc.array(fc.record({ text })), fc.integer({ min: 5, max: 80 }), async (events, size) => {
      const messages = events.map((event) => `: \n\nevent: message\nid: 1\ndata: ${JSON.stringify(event)}\n\n`);
      const bytes = Buffer.from(`${messages.join("")}event: error\ndata: {}\n\n`);
      chunks = Array.from({ length: bytes.length / size + 1 }, (_, n) => bytes.subarray(n * size, (n + 1) * size));
      const seen = [];
      const follow = async () => {
        for await (const event of await perform({ method: "GET", path: "/stream", parameters: [] }, {})) {
          seen.push(event);
        }
      };
      await expect(follow()).rejects.toThrow("the stream was cut");
      expect(seen).toEqual(events);
    }),
    { numRuns: 30 },
  );
});
