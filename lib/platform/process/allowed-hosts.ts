import { isIP } from "node:net";

export type Destination = { host: string; port: number };

const WEB_PORTS = [80, 443];
const LOOPBACK_HOSTS = ["localhost", "127.0.0.1"];

function destinationsOf(allowedHosts: string[]): Destination[] {
  return allowedHosts.flatMap((entry) => {
    const [host = "", port] = entry.toLowerCase().split(":");
    return (port === undefined ? WEB_PORTS : [Number(port)]).map((allowed) => ({ host, port: allowed }));
  });
}

/** How `allowed_hosts` lets a destination through, if it does. A wildcard covers subdomains, and not the domain itself. */
export function allowance(allowedHosts: string[], { host, port }: Destination): "named" | "wildcard" | undefined {
  const patterns = destinationsOf(allowedHosts)
    .filter((allowed) => allowed.port === port)
    .map((allowed) => allowed.host);
  if (patterns.includes(host)) {
    return "named";
  }
  const covered = patterns.some((pattern) => pattern.startsWith("*.") && host.endsWith(pattern.slice(1)));
  return covered && isIP(host) === 0 ? "wildcard" : undefined;
}

/** Allowed ports of the server's own loopback. Nothing in a sandbox may listen on one below 1024. */
export function loopbackDestinations(allowedHosts: string[]): Destination[] {
  return destinationsOf(allowedHosts).filter(
    ({ host, port }) => LOOPBACK_HOSTS.includes(host) && port >= 1024 && port <= 65_535,
  );
}

/** The entry of `allowed_hosts` that would let a destination through. */
export function entryFor({ host, port }: Destination): string {
  return WEB_PORTS.includes(port) ? host : `${host}:${port}`;
}
