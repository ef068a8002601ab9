import { dirname, join } from "pathe";
import { readText } from "../../../system/files.ts";
import type { TestReport } from "../../tests/run.ts";
import { lineOf } from "../places.ts";
import type { LibtestCase } from "./libtest.ts";

type Placed = TestReport["tests"];

/** A binary's tests in the files that their module paths lead to from the crate's root file. */
export function placeTests(rootFile: string, tests: readonly LibtestCase[]): Placed {
  const texts = new Map<string, string | undefined>();
  const read = (path: string) => {
    if (!texts.has(path)) texts.set(path, readText(path));
    return texts.get(path);
  };
  return tests.toSorted((a, b) => a.name < b.name ? -1 : 1).map((test) => {
    const modules = test.name.replaceAll("r#", "").split("::");
    const leaf = modules.pop() ?? "";
    let [file, dir] = [rootFile, dirname(rootFile)];
    for (const module of modules) {
      dir = join(dir, module);
      if (read(file)?.includes(`mod ${module} {`)) continue;
      file = [`${dir}.rs`, join(dir, "mod.rs")].find((path) => read(path) !== undefined) ?? file;
    }
    return { ...test, file, line: lineOf(read(file), `fn ${leaf}(`) };
  });
}

/** Doc tests are named by their line, which moves. Here they go by their item and their order. */
export function placeDocTests(tests: readonly LibtestCase[]): Placed {
  return tests.map((test) => {
    const [, file = "", item, line] = /^(.+?) - (.*?) ?\(line (\d+)\)$/.exec(test.name) ?? [];
    return { ...test, file, name: `${item || "crate"} (doc)`, line: Number(line) };
  }).sort((a, b) => a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1);
}

export const isDocTest = ({ name }: { name: string }): boolean => name.endsWith(" (doc)");
