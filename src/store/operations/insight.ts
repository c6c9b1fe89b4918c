export const insightReads = {};

export const insightWrites = {};
