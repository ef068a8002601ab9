export const integritySections = {};
