import { isIP } from "node:net";

/** What is wrong with an entry of an allow list: a CIDR block or a single address. */
export function networkProblem(cidr: string): string | undefined {
  const [address = "", bits, ...rest] = cidr.trim().split("/");
  const family = isIP(address);
  if (family === 0 || address.includes("%") || rest.length > 0) {
    return `${JSON.stringify(cidr)} is not a network such as 10.0.0.0/8 or fd00::/8`;
  }
  const most = family === 4 ? 32 : 128;
  if (bits !== undefined && !(/^\d{1,3}$/.test(bits) && Number(bits) <= most)) {
    return `${JSON.stringify(cidr)} needs a prefix length from 0 to ${most}`;
  }
  return undefined;
}

/** What is wrong with a proxy URL. The URL is never quoted, since it may hold a password. */
export function proxyProblem(text: string): string | undefined {
  const usable = /^https?:\/\//i.test(text.trim()) && URL.canParse(text);
  return usable ? undefined : "must be an http:// or https:// URL such as http://proxy.example:3128";
}
