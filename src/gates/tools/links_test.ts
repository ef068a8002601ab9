import assert from "node:assert/strict";
import { Checkout } from "../site.ts";
import { goEnv, goLinks } from "./go/module.ts";
import { gradleBuild, javaLinks, mavenBuild } from "./java/project.ts";
import { cargoCommand, editionOf, workspaceOf } from "./rust/manifest.ts";

const site = (dir: string, files: Record<string, string>) =>
  new Checkout("/nowhere", "/nowhere", Object.entries(files)).site(dir);

Deno.test("modules of a Go workspace reach each other, and one outside it stands alone", () => {
  const files = { "go.work": 'go 1.22\r\nuse (\r\n\t./a // first\r\n\t"./b c"\r\n)\r\nuse .\r\n' };
  assert.deepEqual(goLinks(site("a", files)).needs, ["b c", ""]);
  assert.deepEqual([goEnv(site("a", files)), goEnv(site("d", files))], [{}, { GOWORK: "off" }]);
});

Deno.test("a crate has its own edition or its workspace's, and an excluded one runs alone", () => {
  const files = {
    "Cargo.toml": '[workspace]\nexclude = ["fuzz"]\n[workspace.package]\nedition = "2024"\n',
    "a/Cargo.toml": "[package]\nedition = { workspace = true }\n",
    "fuzz/Cargo.toml": '[package]\nname = "fuzz"\n',
  };
  assert.deepEqual(["a", "fuzz"].map((dir) => editionOf(site(dir, files))), ["2024", "2015"]);
  assert.deepEqual(["a", "fuzz"].map((dir) => workspaceOf(site(dir, files))), ["", "fuzz"]);
});

Deno.test("a Maven module runs in the outermost build that lists it", () => {
  const files = {
    "pom.xml": "<modules><module>libs</module><!-- <module>old</module> --></modules>",
    "libs/pom.xml": "<modules><module>./a/</module></modules>",
    "libs/a/pom.xml": "<parent><artifactId>libs</artifactId></parent><artifactId>a</artifactId>",
    "old/pom.xml": "",
  };
  assert.deepEqual(["libs/a", "old"].map((dir) => mavenBuild(site(dir, files))?.dir), ["", "old"]);
  assert.deepEqual(javaLinks(site("libs/a", files)), { name: "maven:a", needs: ["maven:libs"] });
});

Deno.test("a Gradle project whose dependencies cannot be read depends on its whole build", () => {
  const files = {
    "settings.gradle.kts": 'rootProject.name = "x"',
    "a/build.gradle.kts": 'implementation(project(":libs:b"))',
    "c/build.gradle.kts": "implementation(projects.a)",
  };
  const [a, c] = ["a", "c"].map((dir) => javaLinks(site(dir, files)));
  assert.equal(gradleBuild(site("a", files))?.dir, "");
  assert.deepEqual([a.needs.includes("libs/b"), a.needs.includes(c.name)], [true, false]);
  assert.ok(c.needs.includes(a.name));
});

Deno.test("a crate of fuzz targets is neither linted nor tested", () => {
  const files = { "fuzz/Cargo.toml": "[package.metadata]\ncargo-fuzz = true\n[workspace]\n" };
  assert.equal(cargoCommand.adopted(site("fuzz", files)), undefined);
});
