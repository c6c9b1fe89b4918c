import { createStore } from "./store.ts";

export const IS_PORTAL_PAGE = location.pathname.endsWith("/portal");

interface PortalLink {
  key: string;
  /** "light" or "dark", to match the page around an iframe. */
  theme: string | null;
}

export const portalLink = createStore<PortalLink | undefined>(undefined);

/**
 * Moves the link's key out of the address, where it could be copied by mistake, and into the history entry.
 * Unlike cookies and storage, that survives a reload in an iframe when third-party cookies are blocked.
 */
function keepLink(): void {
  const given = new URLSearchParams(location.hash.slice(1));
  const key = given.get("key")?.trim();
  const link: PortalLink | undefined = key ? { key, theme: given.get("theme") } : (history.state ?? portalLink.get());
  history.replaceState(link, "", key ? "#/" : location.href);
  if (key || link?.key !== portalLink.get()?.key) portalLink.set(link);
}

if (IS_PORTAL_PAGE) {
  keepLink();
  addEventListener("hashchange", keepLink);
}
