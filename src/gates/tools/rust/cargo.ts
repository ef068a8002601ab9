import { dirname, join } from "pathe";
import { exists, remove } from "../../../system/files.ts";
import { noReport } from "../../call.ts";
import { jsonLines, jsonReport } from "../../formats/json.ts";
import type { Call, Issue } from "../../tool.ts";
import { incrementally } from "../builds.ts";

export interface Target {
  name: string;
  kind: string[];
  src_path: string;
  doctest: boolean;
}

export interface Member {
  name: string;
  /** Unlike the name, it cannot be mistaken for a dependency. Before Rust 1.77 it selects nothing. */
  id: string;
  manifest_path: string;
  targets: Target[];
  dependencies: { name: string; path?: string }[];
}

interface Span {
  file_name: string;
  line_start: number;
  column_start: number;
  is_primary: boolean;
  label: string | null;
  expansion: { span: Span } | null;
}

interface Diagnostic {
  message: string;
  level: string;
  code: { code: string } | null;
  spans: Span[];
  children: Diagnostic[];
}

export interface CargoMessage {
  reason: string;
  message?: Diagnostic;
  target?: Target;
  executable?: string | null;
  success?: boolean;
}

export interface Workspace {
  members: Member[];
  /** For every cargo command of this run. */
  env: Record<string, string>;
}

/** A copy of the worktree's build spares the base's first run from compiling every dependency. */
async function seed(call: Call, target: string): Promise<void> {
  const [source, draft] = [join(dirname(call.cache), "head", "target"), `${target}.draft`];
  if (!exists(source)) return;
  remove(draft);
  const { code } = await call.exec(["-pR", source, draft], { program: ["cp"] });
  if (code === 0) Deno.renameSync(draft, target);
}

/**
 * Lends a workspace whose build folder is dualring's own, so that neither the person's builds nor
 * another tree's can be taken for this one's. Dependencies stay built between runs.
 */
export function withWorkspace<T>(call: Call, step: (workspace: Workspace) => Promise<T>) {
  const target = join(call.cache, "target");
  const env = {
    CARGO_TARGET_DIR: target,
    CARGO_BUILD_BUILD_DIR: target,
    CARGO_TERM_COLOR: "never",
  };
  const cargo = (...args: string[]) => call.exec(args, { program: ["cargo"], env });
  return incrementally(call, async ({ backdated }) => {
    if (call.root !== call.worktree && !exists(target)) await seed(call, target);
    const listed = await cargo("metadata", "--no-deps", "--format-version=1");
    if (listed.code !== 0) throw noReport("cargo", listed);
    const members = jsonReport<{ packages: Member[] }>(listed.stdout).packages;
    const local = members.flatMap((member) => [
      member.name,
      ...member.dependencies.filter(({ path }) => path).map(({ name }) => name),
    ]);
    if (backdated.length > 0 && exists(target)) {
      const cleaned = await cargo("clean", ...[...new Set(local)].map((name) => `-p=${name}`));
      if (cleaned.code !== 0) remove(target);
    }
    return await step({ members, env });
  });
}

/** Where the project's own code caused a diagnostic, which may lie inside another crate's macro. */
function placeOf(span: Span | undefined): Span | undefined {
  return span?.expansion && /^[/<]/.test(span.file_name) ? placeOf(span.expansion.span) : span;
}

/** The diagnostics in cargo's JSON messages. A library is compiled twice, and reported once. */
export function diagnostics(stream: string): Issue[] {
  const issues = jsonLines<CargoMessage>(stream).flatMap(({ reason, message: found }): Issue[] => {
    if (reason !== "compiler-message" || !found || !/^(error|warning)$/.test(found.level)) {
      return [];
    }
    if (/^aborting due to|warnings? emitted$/.test(found.message)) return [];
    const primary = found.spans.find(({ is_primary }) => is_primary);
    const span = placeOf(primary);
    const rule = found.code?.code ?? "compile";
    return [{
      file: span?.file_name ?? "",
      line: span?.line_start,
      column: span?.column_start,
      rule,
      message: [found.message, primary?.label].filter(Boolean).join("\n"),
      suggestion: found.children.find(({ level, message }) =>
        level === "help" && !/^(for further|to override)/.test(message)
      )?.message,
      warning: found.level === "warning" && !rule.startsWith("clippy::"),
    }];
  });
  const keyOf = ({ file, line, column, message }: Issue) => [file, line, column, message].join();
  return [...new Map(issues.map((issue) => [keyOf(issue), issue])).values()];
}
