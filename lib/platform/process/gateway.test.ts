import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { type AddressInfo, connect, createServer, type Server } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { Gateway } from "./gateway";

vi.mock("node:dns/promises", () => ({ lookup: async () => [{ address: "127.0.0.1", family: 4 }] }));

async function listen(server: Server) {
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

async function openGateway(allowedHosts: string[]) {
  const gateway = new Gateway(allowedHosts);
  const listener = createServer();
  const port = await listen(listener);
  gateway.serve(port, listener);
  onTestFinished(() => gateway.close());
  const send = (request: string) => {
    const client = connect(port, "127.0.0.1");
    client.write(request);
    return client;
  };
  return { gateway, send };
}

const get = (url: string) => `GET ${url} HTTP/1.1\r\nHost: any\r\nConnection: close\r\n\r\n`;
const tunnelTo = (address: string) => `CONNECT ${address} HTTP/1.1\r\nHost: ${address}\r\n\r\n`;

test("a request goes on with its body, to the host that was checked", async () => {
  const port = await listen(
    createHttpServer(async (request, response) => {
      const { host, "proxy-authorization": credentials } = request.headers;
      response.end(`${request.method} ${request.url} ${host} ${credentials} ${await text(request)}`);
    }),
  );
  const { send } = await openGateway([`127.0.0.1:${port}`]);
  const head = "Host: other.test\r\nProxy-Authorization: x\r\nConnection: close\r\nContent-Length: 4";
  const reply = await text(send(`POST http://127.0.0.1:${port}/a?b HTTP/1.1\r\n${head}\r\n\r\nbody`));
  expect(reply).toContain(`POST /a?b 127.0.0.1:${port} undefined body`);
});

test("a tunnel carries bytes both ways, after one side has finished too", async () => {
  const port = await listen(createServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket)));
  const { send } = await openGateway([`127.0.0.1:${port}`]);
  const client = send(`${tunnelTo(`127.0.0.1:${port}`)}early `).end("x".repeat(1_000_000));
  expect(await text(client)).toBe(`HTTP/1.1 200 Connection established\r\n\r\nearly ${"x".repeat(1_000_000)}`);
});

test("another port of an allowed host is refused, and noted once", async () => {
  const connected = vi.fn();
  const port = await listen(createServer(connected));
  const { gateway, send } = await openGateway([`127.0.0.1:${await listen(createServer())}`]);
  for (const request of [get(`http://127.0.0.1:${port}/`), tunnelTo(`127.0.0.1:${port}`)]) {
    expect(await text(send(request))).toMatch(/^HTTP\/1.1 403 .*allowed_hosts\./s);
  }
  expect([...gateway.refusals]).toEqual([expect.stringContaining(`127.0.0.1:${port}`)]);
  expect(connected).not.toHaveBeenCalled();
});

test("a wildcard does not reach this machine", async () => {
  const connected = vi.fn();
  const port = await listen(createServer(connected));
  const { send } = await openGateway([`*.localhost:${port}`]);
  expect(await text(send(tunnelTo(`app.localhost:${port}`)))).toMatch(/403.*a local address/s);
  expect(connected).not.toHaveBeenCalled();
});

test.each([
  ["hangs up", ""],
  ["speaks no HTTP", "nonsense\r\n\r\n"],
  ["gives a status that Node cannot send", "HTTP/1.1 000 None\r\n\r\n"],
  ["switches protocols unasked", "HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: other\r\n\r\n"],
])("a host that %s gives 502", async (_name, reply) => {
  const port = await listen(createServer((socket) => socket.once("data", () => socket.end(reply))));
  const { send } = await openGateway([`127.0.0.1:${port}`]);
  expect(await text(send(get(`http://127.0.0.1:${port}/`)))).toMatch(/^HTTP\/1.1 502/);
});

test.each([get("/no-host"), tunnelTo("[:"), "nonsense\r\n\r\n"])(
  "the malformed request %j gets an error",
  async (request) => {
    const { send } = await openGateway([]);
    expect(await text(send(request))).toMatch(/^HTTP\/1.1 (400|502)/);
  },
);

test("closing the gateway ends its connections", async () => {
  const upstream = createServer();
  const port = await listen(upstream);
  const { gateway, send } = await openGateway([`127.0.0.1:${port}`]);
  send(tunnelTo(`127.0.0.1:${port}`)).resume();
  const [socket] = await once(upstream, "connection");
  gateway.close();
  expect(await text(socket)).toBe("");
});
