import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { z } from "zod";

export type Listening = { url: string; close(): Promise<void> };

/** An HTTP server on a free port of loopback. Closing it cuts every connection, and can be done twice. */
export async function serveOnLoopback(listener: RequestListener): Promise<Listening> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = z.object({ port: z.number() }).parse(server.address());
  return {
    url: `http://127.0.0.1:${port}`,
    async close() {
      if (server.listening) {
        server.close().closeAllConnections();
        await once(server, "close");
      }
    },
  };
}
