export const retentionReads = {};

export const retentionWrites = {};
