export const regressionOperations = {};
