import { basename, join } from "pathe";
import { parse } from "yaml";
import { readText } from "../../../system/files.ts";
import type { Call, Issue } from "../../tool.ts";
import { sourcesUnder } from "../builds.ts";
import { BACKEND, changedSpecs, CLIENT_FILES, specsIn } from "./specs.ts";

export interface ApiCall {
  line: number;
  /** Lower case; absent if the code does not show it. */
  method?: string | undefined;
  /** With `*` for each part that is computed. */
  path: string;
}

const CALL =
  /\b(?:(fetch|useSWR|useFetch)|(?:axios|ky|api|http|\w*[cC]lient)(?:\.(get|post|put|patch|delete))?)(?:<[^()\n]{0,200}>)?\(\s*(["'`])((?:\$\{[^}\n]*\})?\/[^"'`\s]*)\3(\s*\+)?/g;
const STATIC_FILE = /\.(json|html?|txt|xml|md|svg|png|jpe?g|css|js|wasm)$/;

/** The calls in a source file whose path is written out and stays on the same server. */
export function apiCalls(source: string): ApiCall[] {
  const code = source.replace(/^[ \t]*(\/\/|\/?\*).*/gm, "");
  let [line, counted] = [1, 0];
  return [...code.matchAll(CALL)].flatMap((found) => {
    const [whole, plain, verb, , literal = "", continued] = found;
    line += code.slice(counted, found.index).split("\n").length - 1;
    counted = found.index;
    const path = `${literal}${continued ? "*" : ""}`.replace(/^\$\{[^}]*\}/, "")
      .replace(/\$\{[^}]*\}/g, "*").replace(/[?#].*/, "");
    const after = code.slice(found.index + whole.length, found.index + whole.length + 300);
    const stated = /^[^()]*?\bmethod:\s*["'`](\w+)/.exec(after)?.[1]?.toLowerCase();
    const method = verb ?? stated ?? (plain && /^\s*\)/.test(after) ? "get" : undefined);
    return path.startsWith("//") || STATIC_FILE.test(path) ? [] : [{ line, method, path }];
  });
}

export interface Route {
  parts: string[];
  /** Empty if they are in another file. */
  methods: string[];
}

interface Document {
  paths?: Record<string, Record<string, unknown> | null>;
  servers?: { url?: string }[];
  basePath?: string;
}

const partsOf = (path: string) => path.split("/").filter(Boolean);

/** A document's routes, bare and under each of its servers' prefixes. */
export function routesOf(text: string): Route[] {
  const { paths, servers, basePath = "" }: Document = parse(text, { uniqueKeys: false }) ?? {};
  const hosted = (servers ?? []).map(({ url = "" }) => url.replace(/^([^/]*\/\/)?[^/]*/, ""));
  return [...new Set(["", basePath, ...hosted])].flatMap((prefix) =>
    Object.entries(paths ?? {}).map(([path, item]) => ({
      parts: partsOf(`${prefix}/${path}`),
      methods: item?.$ref ? [] : Object.keys(item ?? {}),
    }))
  );
}

/** Whether a route serves a call. A proxy commonly puts `/api` in front. */
export function isServed({ method, path }: ApiCall, routes: readonly Route[]): boolean {
  const same = (own: string, part = "") =>
    part.includes("{") || own === part ||
    (own.includes("*") && part.startsWith(own.split("*")[0] ?? ""));
  return [partsOf(path), partsOf(path.replace(/^\/api(\/|$)/, "/"))].some((parts) =>
    routes.some((route) =>
      (route.parts.length === parts.length ||
        (path.endsWith("*") && route.parts.length > parts.length)) &&
      parts.every((own, at) => same(own, route.parts[at])) &&
      (!method || route.methods.length === 0 || route.methods.includes(method))
    )
  );
}

const GENERATOR =
  /openapi[- ](generator|typescript|ts)|swagger[- ](codegen|typescript)|orval|nswag|kubb/i;

function isGeneratedClient(path: string, text = ""): boolean {
  const header = text.slice(0, 1000);
  return (/generated/i.test(header) && GENERATOR.test(header)) ||
    /(^|\/)(_*generated_*\/(.*\/)?(api|client)|(api|client)[^/]*\/(.*\/)?_*generated)/i.test(path);
}

const isTest = (path: string) => /\.(test|spec|cy)\.|(^|\/)_*(tests?|mocks?|e2e)_*\//.test(path);

/** The calls in a checkout that no document describes. Without `only`, in every file. */
function undescribed(root: string, only?: readonly string[]): Issue[] {
  const files = sourcesUnder(root);
  const read = (path: string) => readText(join(root, path)) ?? "";
  const specs = specsIn(root, files);
  if (specs.length === 0 && !files.some((path) => BACKEND.test(path))) return [];
  let routes: Route[];
  try {
    routes = specs.flatMap((spec) => routesOf(read(spec)));
  } catch {
    return []; // With a document that does not parse, every call would look wrong.
  }
  const calls = (only ?? files).filter((path) => CLIENT_FILES.test(path) && !isTest(path))
    .flatMap((file) => apiCalls(read(file)).map((call) => ({ ...call, file })));
  if (specs.length === 0) {
    const message =
      "the frontend calls the backend, and no OpenAPI document says what they agree on";
    return calls.slice(0, 1).map(({ file, line }) => ({
      file,
      line,
      rule: "no-shared-contract",
      message,
    }));
  }
  return calls.filter((call) => !isServed(call, routes)).map(({ file, line, method, path }) => ({
    file,
    line,
    rule: "api-path-not-in-spec",
    message: `${method?.toUpperCase() ?? "a call to"} ${path} is in no OpenAPI document`,
    suggestion: `correct the call, or describe it in ${specs[0]}`,
  }));
}

/** A document changed in more than its layout, and nothing that was generated from it did. */
async function staleClients(call: Call, specs: readonly string[]): Promise<Issue[]> {
  if (specs.length === 0) return [];
  const generated = sourcesUnder(call.root)
    .filter((path) => CLIENT_FILES.test(path) && isGeneratedClient(path, call.readAt(path)));
  if (generated.length === 0 || generated.some((path) => call.files.includes(path))) return [];
  const base = await call.baseRoot();
  const meaning = (text = "") => JSON.stringify(parse(text, { logLevel: "silent" }));
  return specs.filter((spec) =>
    !call.files.includes(spec) || meaning(call.readAt(spec)) !== meaning(readText(join(base, spec)))
  ).map((file) => ({
    file,
    rule: "stale-generated-client",
    message: `${basename(file)} changed, and the generated client (${generated[0]}) did not`,
    suggestion: "generate the client again",
  }));
}

export async function apiContract(call: Call): Promise<Issue[]> {
  const specs = changedSpecs(call.root, call.files);
  const found = undescribed(call.root, specs.length > 0 ? undefined : call.files);
  const old = found.length > 0 ? undescribed(await call.baseRoot()) : [];
  const known = new Set(old.map(({ message }) => message));
  return [
    ...found.filter(({ message }) => !known.has(message)),
    ...await staleClients(call, specs),
  ];
}
