export const reviewSections = {};
