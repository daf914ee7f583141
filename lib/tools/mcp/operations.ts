export const mcpServerOperations = {};
