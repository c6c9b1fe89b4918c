/** What a node caches is invalidated by scope: an application's key, or one of these. */
export const SCOPES = { catalog: 0, tokens: -1 } as const;
