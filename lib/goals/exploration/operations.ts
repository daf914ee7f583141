export const explorationOperations = {};
