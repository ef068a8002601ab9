export const gatesSections = {};
