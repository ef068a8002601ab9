import { join } from "pathe";
import { slots } from "../../../system/slots.ts";
import { which } from "../../../system/which.ts";
import { folderOf, foldersUp, inFolder, type Site } from "../../site.ts";
import type { Adoption, Links } from "../../tool.ts";
import { folderAt } from "../places.ts";

export const GRADLE_BUILDS = ["build.gradle", "build.gradle.kts"];
export const GRADLE_SETTINGS = ["settings.gradle", "settings.gradle.kts"];

export const pomAt = (site: Site, dir: string): string =>
  (site.readAt(inFolder(dir, "pom.xml")) ?? "").replace(/<!--[^]*?-->/g, "");

export const texts = (xml: string, tag: string) =>
  [...xml.matchAll(new RegExp(`<${tag}>([^]*?)</${tag}>`, "g"))].map(([, text = ""]) =>
    text.trim()
  );

/** The folder of the outermost POM that builds this module. A profile may be off, so is left out. */
function reactorOf(site: Site, dir = site.dir): string {
  const lists = (folder: string) =>
    texts(pomAt(site, folder).replace(/<profiles>[^]*<\/profiles>/, ""), "module")
      .some((module) => folderAt(folder, module.replace(/\/?pom\.xml$/, "")) === dir);
  const outer = foldersUp(dir).slice(1).find(lists);
  return outer === undefined ? dir : reactorOf(site, outer);
}

export function mavenBuild(site: Site): Adoption | undefined {
  if (site.read("pom.xml") === undefined) return undefined;
  return { why: `built by ${inFolder(site.dir, "pom.xml")}`, dir: reactorOf(site) };
}

export function gradleBuild(site: Site): Adoption | undefined {
  const own = [...GRADLE_BUILDS, ...GRADLE_SETTINGS].find((name) => site.read(name) !== undefined);
  if (!own) return undefined;
  const settings = site.findUp(GRADLE_SETTINGS);
  const dir = settings === undefined ? site.dir : folderOf(settings);
  return { why: `built by ${inFolder(site.dir, own)}`, dir };
}

/** The project's wrapper script, which often has lost its executable bit, or the program on PATH. */
const wrapperOr = (wrapper: string, name: string) => (site: Site): string[] | undefined => {
  const path = site.findUp([wrapper]);
  const global = which(name);
  if (path === undefined) return global ? [global] : undefined;
  const executable = which(wrapper, [join(site.root, folderOf(path))]);
  return executable ? [executable] : ["sh", join(site.root, path)];
};

export const maven = wrapperOr("mvnw", "mvn");
export const gradle = wrapperOr("gradlew", "gradle");

const builds = new Map<string, ReturnType<typeof slots>>();

/** Two Gradle builds in one folder would compile into the same place. */
export function oneBuildAtATime<T>(site: Site, build: () => Promise<T>): Promise<T> {
  const inTurn = builds.get(site.cwd) ?? slots(1);
  builds.set(site.cwd, inTurn);
  return inTurn(build);
}

/** The nearest build file whose text matches. */
export const buildFileWith = (site: Site, pattern: RegExp): string | undefined =>
  site.findUp(["pom.xml", ...GRADLE_BUILDS], pattern);

/** A program on PATH, or the jar that a variable names. */
export const programOrJar = (name: string, variable: string) => (): string[] | undefined => {
  const [jar, java, program] = [Deno.env.get(variable), which("java"), which(name)];
  return jar && java ? [java, "-jar", jar] : program ? [program] : undefined;
};

function mavenLinks(site: Site): Links {
  const pom = pomAt(site, site.dir);
  const [name] = texts(pom.replace(/<parent>[^]*?<\/parent>/, ""), "artifactId");
  const needs = texts(pom, "artifactId").filter((id) => id !== name);
  return { name: name && `maven:${name}`, needs: needs.map((id) => `maven:${id}`) };
}

/** Gradle builds are programs. Where project paths cannot be read off, all depend on each other. */
function gradleLinks(site: Site, top: string): Links {
  const read = (dir: string, names: string[]) =>
    names.map((name) => site.readAt(inFolder(dir, name)) ?? "").join("\n");
  const [own, settings] = [read(site.dir, GRADLE_BUILDS), read(top, GRADLE_SETTINGS)];
  const name = `gradle:${top}`;
  const paths = [...own.matchAll(/\bproject\(\s*(?:path\s*[:=]\s*)?["']:([\w.:-]*)["']/g)];
  const opaque =
    /projectDir|includeBuild|\.name\s*=/.test(settings.replace(/rootProject\.name/g, "")) ||
    /\bprojects\.\w/.test(own) || paths.length < (own.match(/\bproject\(/g)?.length ?? 0) ||
    (site.dir !== top && /\bproject\(/.test(read(top, GRADLE_BUILDS)));
  const needs = paths.map(([, path = ""]) => folderAt(top, path.replaceAll(":", "/")));
  return { name, needs: [...needs, inFolder(top, "buildSrc"), ...opaque ? [name] : []] };
}

export function javaLinks(site: Site): Links {
  return mavenBuild(site) ? mavenLinks(site) : gradleLinks(site, gradleBuild(site)?.dir ?? "");
}
