import { join } from "pathe";
import { remove, writeAtomic } from "../src/system/files.ts";
import { PROJECT } from "../src/testing/sandbox.ts";
import { generatedFiles } from "./generated.ts";

const files = await generatedFiles();
remove(join(PROJECT, "schemas"));
for (const [path, text] of Object.entries(files)) writeAtomic(join(PROJECT, path), text);
