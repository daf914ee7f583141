export const releaseOperations = {};
