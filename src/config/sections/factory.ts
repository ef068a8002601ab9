export const factorySections = {};
