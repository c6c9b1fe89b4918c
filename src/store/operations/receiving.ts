export const receivingReads = {};

export const receivingWrites = {};
