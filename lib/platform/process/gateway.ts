import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, request, type ServerResponse } from "node:http";
import { BlockList, connect, type LookupFunction, type Server, type Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { messageOf } from "@/lib/base/errors";
import { byteLength } from "@/lib/base/text";
import { allowance, type Destination, entryFor, loopbackDestinations } from "./allowed-hosts";

/** Above the range that Linux picks free ports from, and not one that a project's own server is likely to want. */
const PROXY_PORT = 61_080;
const MAX_CONNECTIONS = 256;
const MAX_REFUSALS = 5;
const MAX_HOST_CHARS = 253;
const HOP_HEADERS = ["connection", "keep-alive", "proxy-authorization", "proxy-connection", "te", "upgrade"];

const PROXY_URL = `http://127.0.0.1:${PROXY_PORT}`;
const OWN_LOOPBACK = "localhost,127.0.0.1,::1,0.0.0.0";

export const PROXY_VARIABLES = {
  HTTP_PROXY: PROXY_URL,
  HTTPS_PROXY: PROXY_URL,
  NO_PROXY: OWN_LOOPBACK,
  http_proxy: PROXY_URL,
  https_proxy: PROXY_URL,
  no_proxy: OWN_LOOPBACK,
  YARN_HTTP_PROXY: PROXY_URL,
  YARN_HTTPS_PROXY: PROXY_URL,
};

const thisMachine = new BlockList();
thisMachine.addSubnet("0.0.0.0", 8);
thisMachine.addSubnet("127.0.0.0", 8);
thisMachine.addSubnet("169.254.0.0", 16);
thisMachine.addSubnet("::", 127, "ipv6");
thisMachine.addSubnet("fe80::", 10, "ipv6");

class Refusal extends Error {}

/**
 * One command's only way out of its sandbox: an HTTP proxy for the allowed hosts. Clients skip a proxy for
 * loopback, so an allowed port of the server's loopback is forwarded from the same port of the sandbox's.
 */
export class Gateway {
  /** Where to listen inside the sandbox. */
  readonly ports: number[];
  /** What was refused and why. Many clients hide the proxy's reply, so these join the command's output. */
  readonly refusals = new Set<string>();

  private readonly forwarded: Destination[];
  private readonly listeners: Server[] = [];
  private readonly sockets = new Set<Socket>();
  private readonly proxy = createServer((incoming, outgoing) => this.relay(incoming, outgoing));

  constructor(private readonly allowedHosts: string[]) {
    this.forwarded = loopbackDestinations(allowedHosts).filter(({ port }) => port !== PROXY_PORT);
    this.ports = [...new Set([PROXY_PORT, ...this.forwarded.map(({ port }) => port)])];
    this.proxy.on("connect", (incoming, client, early) => this.tunnel(incoming, client, early));
  }

  serve(port: number, listener: Server): void {
    const destination = this.forwarded.find((forwarded) => forwarded.port === port);
    this.listeners.push(listener);
    listener.maxConnections = MAX_CONNECTIONS;
    // A failed accept costs the client one connection, and must not end the server.
    listener.on("error", () => {});
    listener.on("connection", (client) => {
      client.allowHalfOpen = true;
      this.track(client);
      if (destination === undefined) {
        this.proxy.emit("connection", client);
        return;
      }
      this.dial(destination).then(
        (upstream) => splice(client, upstream),
        () => client.destroy(),
      );
    });
  }

  close(): void {
    for (const listener of this.listeners) {
      listener.close();
    }
    for (const socket of this.sockets) {
      socket.destroy();
    }
  }

  private async tunnel(incoming: IncomingMessage, client: Duplex, early: Buffer): Promise<void> {
    try {
      const upstream = await this.dial(destinationOf(httpUrl(`http://${incoming.url}`)));
      client.write("HTTP/1.1 200 Connection established\r\n\r\n");
      upstream.write(early);
      splice(client, upstream);
    } catch (error) {
      const { status, reason, body } = this.answerTo(error);
      client.end(`HTTP/1.1 ${status} ${reason}\r\nContent-Length: ${byteLength(body)}\r\n\r\n${body}`);
      client.resume();
    }
  }

  private async relay(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    try {
      const url = httpUrl(incoming.url ?? "");
      const upstream = await this.dial(destinationOf(url));
      outgoing.once("close", () => upstream.destroy());
      const forwarded = request({
        createConnection: () => upstream,
        method: incoming.method,
        path: url.pathname + url.search,
        headers: { ...endToEnd(incoming.headers), host: url.host },
      });
      const reply = await new Promise<IncomingMessage>((resolve, reject) => {
        forwarded.on("response", resolve).on("error", reject);
        forwarded.on("close", () => reject(new Error("the host sent no reply.")));
        incoming.pipe(forwarded);
      });
      outgoing.writeHead(reply.statusCode ?? 502, endToEnd(reply.headers));
      pipeline(reply, outgoing, () => {});
    } catch (error) {
      const { status, reason, body } = this.answerTo(error);
      outgoing.writeHead(status, reason, { "content-type": "text/plain" }).end(body);
    }
  }

  private async dial(destination: Destination): Promise<Socket> {
    const allowed = allowance(this.allowedHosts, destination);
    if (allowed === undefined) {
      const entry = entryFor(destination);
      throw new Refusal(`Reins refused a connection to ${entry}. An admin can add it to the project's allowed_hosts.`);
    }
    // One client can send many requests without waiting, and each would take a descriptor of the server's.
    if (this.sockets.size >= 2 * MAX_CONNECTIONS) {
      throw new Error("too many connections are open.");
    }
    const upstream = connect({
      ...destination,
      allowHalfOpen: true,
      autoSelectFamily: true,
      lookup: allowed === "wildcard" ? lookUpElsewhere : undefined,
    });
    this.track(upstream);
    await once(upstream, "connect");
    return upstream;
  }

  private answerTo(error: unknown): { status: number; reason: string; body: string } {
    if (!(error instanceof Refusal)) {
      const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
      return { status: 502, reason: "Bad Gateway", body: `Reins could not pass the request on: ${cause}\n` };
    }
    if (this.refusals.size < MAX_REFUSALS) {
      this.refusals.add(error.message);
    }
    return { status: 403, reason: "Not in allowed_hosts", body: `${error.message}\n` };
  }

  private track(socket: Socket): void {
    this.sockets.add(socket);
    socket.on("error", () => {});
    socket.once("close", () => this.sockets.delete(socket));
  }
}

function httpUrl(target: string): URL {
  const url = URL.canParse(target) ? new URL(target) : undefined;
  if (url?.protocol !== "http:" || url.hostname.length > MAX_HOST_CHARS) {
    throw new Error("send a whole http:// URL, or CONNECT to a host and port.");
  }
  return url;
}

function destinationOf(url: URL): Destination {
  return { host: url.hostname, port: Number(url.port || 80) };
}

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.includes(name)));
}

function splice(client: Duplex, upstream: Duplex): void {
  pipeline(client, upstream, () => {});
  pipeline(upstream, client, () => {});
}

/** Others may own names under a wildcard, and could point one at this machine or its cloud metadata. */
const lookUpElsewhere: LookupFunction = (host, _options, done) => {
  lookup(host, { all: true }).then(
    (addresses) => {
      const local = addresses.some(({ address, family }) => thisMachine.check(address, family === 6 ? "ipv6" : "ipv4"));
      const refusal = `Reins refused a connection to ${host}, a local address. An admin can name it in allowed_hosts.`;
      done(local ? new Refusal(refusal) : null, addresses);
    },
    (error) => done(error, []),
  );
};
