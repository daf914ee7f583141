export const resourceOperations = {};

export const changeOperations = {};
