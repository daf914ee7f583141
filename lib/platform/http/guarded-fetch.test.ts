import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { createServer as createSocketServer } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { guardedFetch } from "./guarded-fetch";
import { isPublicAddress } from "./public-address";

const guard = { allowPrivateHost: true, timeoutMs: 20_000, maxBytes: 1024 };

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  const seen = { connections: 0 };
  server.on("connection", () => {
    seen.connections += 1;
  });
  await once(server, "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const { port } = z.object({ port: z.number() }).parse(server.address());
  return { url: `http://127.0.0.1:${port}`, port, seen };
}

test.each([
  ["127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.0.1", "100.64.0.1", "224.0.0.1"],
  ["::1", "::", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "::7f00:1", "64:ff9b::a00:1", "2002:a00:1::", "ff02::1"],
])("only addresses on the open internet are public (%s and the like)", (...addresses) => {
  expect(addresses.filter(isPublicAddress)).toEqual([]);
  expect(["8.8.8.8", "172.32.0.1", "2606:4700::1", "::ffff:8.8.8.8"].every(isPublicAddress)).toBe(true);
});

test.each(["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])(
  "%s is refused before any connection is made",
  async (host) => {
    const { port, seen } = await serve((_request, response) => response.end());
    await expect(guardedFetch({ ...guard, allowPrivateHost: false })(`http://${host}:${port}`)).rejects.toMatchObject({
      message: expect.stringContaining("allow_private_host"),
      sent: false,
    });
    expect(seen.connections).toBe(0);
  },
);

test("a request arrives as it was given, and asks for no compression", async () => {
  const { url } = await serve(async (request, response) => {
    const { method, url: path, headers } = request;
    response.writeHead(201, { etag: '"1"' }).end(JSON.stringify({ method, path, headers, body: await text(request) }));
  });
  const response = await guardedFetch(guard)(`${url}/a?b=c`, { method: "PUT", headers: { "x-one": "1" }, body: "é" });
  const seen = await response.json();
  expect([response.status, response.headers.get("etag")]).toEqual([201, '"1"']);
  expect(seen).toMatchObject({ method: "PUT", path: "/a?b=c", headers: { "x-one": "1" }, body: "é" });
  expect(seen.headers).not.toHaveProperty("accept-encoding");
});

test.each([204, 307])("a %i is handed back, and nothing more is sent", async (status) => {
  const { url, seen } = await serve((_request, response) => response.writeHead(status, { location: "/next" }).end());
  const response = await guardedFetch(guard)(url);
  expect([response.status, await response.text(), seen.connections]).toEqual([status, "", 1]);
});

test("an answer past the size limit is cut off", async () => {
  const { url } = await serve((_request, response) => response.write("x".repeat(2000)));
  await expect((await guardedFetch(guard)(url)).text()).rejects.toThrow("over the limit of 1 KB");
});

test("a server that never finishes is given up on", async () => {
  const { url } = await serve((_request, response) => response.write("x"));
  const reading = guardedFetch({ ...guard, timeoutMs: 50 })(url).then((response) => response.text());
  await expect(reading).rejects.toThrow("no whole answer came within 0.05 s");
});

test("a connection that breaks counts as sent, and is not tried again", async () => {
  const { url, seen } = await serve((request) => request.socket.destroy());
  await expect(guardedFetch(guard)(url, { method: "PUT", body: "x" })).rejects.toMatchObject({ sent: true });
  expect(seen.connections).toBe(1);
});

test("only HTTP/1.1 is offered, since over HTTP/2 a request can be sent twice", async () => {
  const hello = Promise.withResolvers<string>();
  await using server = createSocketServer((socket) =>
    socket.once("data", (bytes) => {
      hello.resolve(bytes.toString("latin1"));
      socket.destroy();
    }),
  ).listen(0, "127.0.0.1");
  await once(server, "listening");
  await expect(guardedFetch(guard)(`https://127.0.0.1:${server.address().port}`)).rejects.toMatchObject({
    sent: false,
  });
  // TLS puts its length before the list of protocols, and before each.
  expect(await hello.promise).toContain("\x00\x09\x08http/1.1");
});

test("a body streams until the caller's signal ends it", async () => {
  const { url } = await serve((_request, response) => response.write("first"));
  const controller = new AbortController();
  const reader = (await guardedFetch(guard)(url, { signal: controller.signal })).body?.getReader();
  expect(new TextDecoder().decode((await reader?.read())?.value)).toBe("first");
  controller.abort(new Error("Stopped."));
  await expect(reader?.read()).rejects.toThrow("Stopped.");
});
