export const recoveryReads = {};

export const recoveryWrites = {};
