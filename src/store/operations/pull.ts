export const pullReads = {};

export const pullWrites = {};
