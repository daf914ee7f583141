import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";

/** The library calls every unassigned IPv6 address unicast, and so too those that embed an IPv4 one. */
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

export function isPublicAddress(text: string): boolean {
  const address = ipaddr.process(text);
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(GLOBAL_IPV6));
}

export function privateHostError(host: string): Error {
  return new Error(`${host} is a private address. An admin can allow it with allow_private_host`);
}

/** A socket connects to what its lookup answers, so a name cannot be checked as one address and reached as another. */
export const lookUpPublic: LookupFunction = (host, options, done) => {
  lookup(host, { ...options, all: true }, (error, addresses) => {
    const isPrivate = !error && addresses.some(({ address }) => !isPublicAddress(address));
    done(isPrivate ? privateHostError(host) : error, addresses);
  });
};
