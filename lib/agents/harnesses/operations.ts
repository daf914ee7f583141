export const harnessOperations = {};
