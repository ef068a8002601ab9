import assert from "node:assert/strict";
import { Sandbox } from "../../../testing/sandbox.ts";
import { discardBuilt } from "./maven.ts";

Deno.test("only classes and copies of doubtful resources are removed from a module's build", async () => {
  using box = new Sandbox();
  const built = [
    "classes/a/A.class",
    "classes/a.xml",
    "classes/web/app.js",
    "test-classes/T.class",
  ];
  box.write(Object.fromEntries(built.map((path) => [`target/${path}`, ""])));
  discardBuilt(box.root, ["src/main/resources/a.xml", "src/main/java/a/A.java"]);
  assert.equal(await box.sh("find target -type f"), "target/classes/web/app.js");
});
