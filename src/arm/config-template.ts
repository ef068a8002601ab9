/** Every setting has a default, so the file starts as a guide to the commonest ones. */
export const CONFIG_TEMPLATE = `// dualring's hooks act only while this file is here. Commit it.
// Tools that the project configures are found by themselves: \`dualring gate list\`.
{
  // "gates": {
  //   "tools": { "eslint": true, "prettier": false },
  //   "custom": [{ "name": "docs", "command": "make docs", "files": ["docs/**"] }],
  //   "ignore": ["vendor/**"]
  // },
  // "limits": { "iterations": 8, "repeats": 3, "steps": 200 },
  // "stop": { "budgetSeconds": 60 }
}
`;
