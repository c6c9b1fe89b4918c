export const accessReads = {};

export const accessWrites = {};
