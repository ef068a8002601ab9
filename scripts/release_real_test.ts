import assert from "node:assert/strict";
import { join } from "pathe";
import { parse } from "yaml";
import { listDirectory, readText, remove, writeAtomic } from "../src/system/files.ts";
import { digest } from "../src/system/hash.ts";
import { VERSION } from "../src/system/self.ts";
import { condaBin, installStep } from "../src/testing/installs.ts";
import { runMainJob } from "../src/testing/main-job.ts";
import { sample } from "../src/testing/sample.ts";
import { DUALRING, PROJECT, Sandbox } from "../src/testing/sandbox.ts";
import { compileFlags } from "./compile-flags.ts";

/** A repository with the project's files as they are now, and nothing built. */
async function checkoutIn(box) {
  await box.sh(
    `git -C "$FROM" ls-files -z --cached --others --exclude-standard |
    tar -C "$FROM" --null --ignore-failed-read -T - -c | tar -x; git init -q`,
    { env: { FROM: PROJECT } },
  );
  await box.commit();
}

Deno.test("deno task install gives a command that outlives the checkout", async () => {
  using box = new Sandbox();
  await checkoutIn(box);
  const prefix = join(box.folder, "my prefix");
  await installStep([Deno.execPath(), "task", "install", prefix], { cwd: box.root });
  remove(box.root);
  await runMainJob(join(prefix, "bin/dualring"));
});

for (const from of ["a tarball", "a git URL"]) {
  Deno.test(`npm installs a command from ${from} that outlives the checkout`, async () => {
    using box = new Sandbox();
    await checkoutIn(box);
    const npm = (...args) => installStep(["npm", ...args, "--prefer-offline"], { cwd: box.folder });
    let source = `git+file://${box.root}`;
    if (from === "a tarball") {
      await npm("pack", box.root);
      source = `./dualring-${VERSION}.tgz`;
    }
    await npm("install", "--global", "--install-links", "--prefix", box.home, source);
    remove(box.root);
    await runMainJob(join(box.home, "bin/dualring"));
  });
}

// Deno 2 downloads the runtime of an executable; Deno 1.41 can be its own. What that old runtime
// lacks is filled in here, so this shows that the bundle is whole and no more.
const OLD_RUNTIME = `
import process from "node:process";
import * as buffer from "node:buffer";
process.getBuiltinModule = (id) => id.endsWith("buffer") ? buffer : process;
globalThis.process = process;
Object.defineProperty(Deno, "build", { value: { ...Deno.build, standalone: true } });
const open = Deno.openSync;
Deno.openSync = (path, options) => Object.assign(open(path, options), { tryLockSync(exclusive) {
  const args = ["-n", exclusive ? "-x" : "-s", path, "true"];
  return new Deno.Command("flock", { args }).outputSync().success && (this.lockSync(exclusive), true);
} });
Promise.withResolvers ??= () => { const all = {}; all.promise = new Promise((resolve, reject) => Object.assign(all, { resolve, reject })); return all; };
Deno.errors.NotADirectory ??= class {};
URL.parse = (text) => URL.canParse(text) ? new URL(text) : null;
await import("./main.js");
`;

Deno.test("a single executable runs the main job with no Deno and no checkout", async () => {
  using box = new Sandbox();
  const deno = join(await condaBin("deno=1.41.0"), "deno");
  box.write({ "util.js": 'export * from "node:util";\nexport const parseEnv = () => ({});\n' });
  const copy = `for f in "$LIB"/*.js; do sed 's,"node:util","./util.js",' "$f" > "\${f##*/}"; done`;
  await box.sh(copy, { env: { LIB: join(PROJECT, "dist/lib") } });
  const flags = [...compileFlags(box.root), "--unstable-fs", "--output", "../dualring"];
  box.write({ "entry.js": OLD_RUNTIME });
  await installStep([deno, ...flags, "entry.js"], {
    cwd: box.root,
    env: { DENORT_BIN: deno, DENO_DIR: join(box.folder, "deno") },
  });
  remove(box.root);
  await runMainJob(join(box.folder, "dualring"));
});

/** Serves a release whose program is a stand-in that starts the build. */
async function release(box, alter = (sums) => sums) {
  const folder = join(box.folder, "release");
  writeAtomic(join(folder, "dualring"), `#!/bin/sh\nexec '${DUALRING}' "$@"\n`, 0o755);
  await box.sh("tar -czf archive dualring", { cwd: folder });
  const archive = Deno.readFileSync(join(folder, "archive"));
  const name = `dualring-${Deno.build.target}.tar.gz`;
  const files = { [name]: archive, SHA256SUMS: alter(`${digest(archive)}  ${name}\n`) };
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const file =
      files[/\/o\/r\/releases\/(?:latest\/download|download\/v1\.0\.0)\/(.*)/.exec(url)?.[1]];
    return new Response(file, { status: file ? 200 : 404 });
  });
  return Object.assign(server, { origin: `http://127.0.0.1:${server.addr.port}` });
}

Deno.test("the install script installs a verified download, and nothing else", async () => {
  using box = new Sandbox();
  const install = ({ origin }, ...args) =>
    box.call(["sh", join(PROJECT, "scripts/install.sh"), ...args], {
      env: { DUALRING_RELEASES: `${origin}/o/r/releases` },
    });
  for (const alter of [(sums) => sums.replace(/^./, "x"), () => "\n"]) {
    await using bad = await release(box, alter);
    assert.match((await install(bad, "o/r")).stderr, /does not match/);
    assert.deepEqual(listDirectory(join(box.home, ".local/bin")), []);
  }
  await using good = await release(box);
  assert.match((await install(good)).stderr, /OWNER\/REPOSITORY/);
  assert.match((await install(good, "o/r", "2.0.0")).stderr, /cannot download/);
  assert.equal((await install(good, "o/r", "1.0.0")).code, 0);
  assert.equal(await box.sh("~/.local/bin/dualring --version"), `dualring ${VERSION}`);
});

Deno.test("the action's steps install a release and annotate what a change broke", async () => {
  using box = await sample();
  await using server = await release(box);
  remove(join(box.bin, "dualring"));
  const BASE = await box.commit();
  await box.commit({ "a.txt": "BAD\n" });
  const GITHUB_PATH = join(box.folder, "path");
  const env = { BASE, GITHUB_PATH, REPOSITORY: "o/r", VERSION: "latest", RUNNER_TEMP: box.home };
  Object.assign(box.env, env, { GITHUB_SERVER_URL: server.origin, GITHUB_ACTION_PATH: PROJECT });
  const [install, check] = parse(readText(join(PROJECT, "action.yml"))).runs.steps;
  assert.equal((await box.call(["bash", "-ec", install.run])).code, 0);
  box.env.PATH += `:${readText(GITHUB_PATH).trim()}`;
  const { code, stdout } = await box.call(["bash", "-ec", check.run]);
  assert.equal(code, 1);
  assert.match(stdout, /^::error .*file=a\.txt.*BAD is not allowed/m);
});

Deno.test("the workflows and the shell scripts pass their linters", async () => {
  const bin = await condaBin("actionlint=1.7", "shellcheck=0.11");
  const scripts = ["scripts/install.sh", "scripts/npm-prepare.sh", ".ci/run", "dist/dualring"];
  await installStep([join(bin, "shellcheck"), ...scripts], { cwd: PROJECT });
  await installStep([join(bin, "actionlint"), "-shellcheck", join(bin, "shellcheck")], {
    cwd: PROJECT,
  });
});

Deno.test("the npm package has the program's version", () => {
  assert.equal(JSON.parse(readText(join(PROJECT, "package.json"))).version, VERSION);
});
