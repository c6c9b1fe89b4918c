export const upkeepReads = {};

export const upkeepWrites = {};
