import { basename } from "pathe";
import { isSecretsFile } from "../git/outside.ts";

const CREDENTIALS = new RegExp(
  `^(${
    [
      String.raw`\.(envrc|netrc|npmrc|pypirc|pgpass|git-credentials|dev\.vars)`,
      String.raw`.+\.(env|pem|key|p12|pfx|jks|keystore)`,
      "id_(rsa|dsa|ecdsa|ed25519)",
      String.raw`\.?(credentials|secrets)\.(json|ya?ml|toml)`,
      String.raw`settings\.local\.json`,
    ].join("|")
  })$`,
  "i",
);

/**
 * Files that usually hold credentials. A reviewer, who may be a third party, gets only their names.
 * Those other than `.env` files stay part of the tree, so the gates still see them.
 */
export const isWithheld = (path: string): boolean =>
  isSecretsFile(path) ||
  (CREDENTIALS.test(basename(path)) && !/\b(example|sample|template)\.env$/i.test(path));
