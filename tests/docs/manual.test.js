import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { installPackages } from "../../scripts/setup/packages.js";
import { root } from "../../scripts/setup/run.js";

const docs = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
const pages = ["README.md", ...docs.map((name) => `docs/${name}`)];
const read = (page) => readFileSync(join(root, page), "utf8");
const samplesOf = (page) =>
  Array.from(
    read(page).matchAll(/^ *```(?:[cm]?[jt]sx?|javascript|typescript)\b[^\n]*\n(.*?)^ *```/gms),
    ([, code]) => code,
  );

/** Packages that samples import and no example does, with the suite that has each. */
const BORROWED = {
  "@openai/agents": "tests/mcp",
  "dd-trace": "tests/traces",
  fastmcp: "tests/frameworks",
  langchain: "tests/frameworks",
};

test("every code sample type-checks", async (t) => {
  // From there, imports find the packages of both example folders.
  for (const folder of ["examples", "examples/embed"]) await installPackages(folder);
  const folder = join(root, "examples", "embed", ".cache");
  mkdirSync(folder, { recursive: true });
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, suite] of Object.entries(BORROWED)) {
    await installPackages(suite);
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(root, suite, "node_modules", name), link, "junction");
  }
  const files = pages.flatMap((page) =>
    samplesOf(page).map((code, number) => {
      const name = `${basename(page, ".md")}-${number + 1}.ts`;
      writeFileSync(join(folder, name), `${code}\nexport {};\n`);
      return name;
    }),
  );
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ extends: join(root, "tsconfig.base.json"), files }));
  const { status, stdout } = spawnSync("tsc", ["-p", folder], { encoding: "utf8" });
  assert.ok(files.length > 0);
  assert.deepEqual({ status, stdout }, { status: 0, stdout: "" });
});

test("the README's first two samples run, and print what they say", () => {
  for (const input of samplesOf("README.md").slice(0, 2)) {
    const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module"], {
      cwd: root,
      input,
      encoding: "utf8",
    });
    const promised = Array.from(input.matchAll(/^console\.log.*\/\/ (.*)$/gm), ([, line]) => `${line}\n`);
    assert.ok(promised.length > 0);
    assert.deepEqual({ stdout, stderr }, { stdout: promised.join(""), stderr: "" });
  }
});

test("the commands in the README and the guide print what they show", () => {
  const text = read("README.md") + read("docs/getting-started.md");
  const sessions = Array.from(text.matchAll(/^```console\n\$ ([^\n]*)\n(.*?)^```/gms));
  assert.ok(sessions.length > 0);
  for (const [, command, shown] of sessions) {
    const { status, stdout, stderr } = spawnSync(
      "sh",
      ["-c", command.replace("npx toolsift", '"$NODE" ../dist/cli.js')],
      {
        cwd: join(root, "docs"),
        env: { PATH: process.env.PATH, NODE: process.execPath },
        encoding: "utf8",
      },
    );
    // A last line of "…" stands for the rest of the output.
    const expected = shown.replace(/…\n$/, "");
    const printed = expected === shown ? stdout : stdout.slice(0, expected.length);
    assert.deepEqual({ status, printed, stderr }, { status: 0, printed: expected, stderr: "" }, command);
  }
});

test("the README lists every page", () => {
  const table = read("README.md").match(/^\|.*/gm).join("\n");
  for (const name of docs) assert.ok(table.includes(`(docs/${name})`), name);
});

test("every link leads to a file, and to a heading in it", () => {
  const anchor = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const page of pages) {
    for (const [link, path, hash] of read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(join(root, target)), `${page}: ${link}`);
      const anchors = hash ? Array.from(read(target).matchAll(/^#+ (.*)/gm), ([, heading]) => anchor(heading)) : [hash];
      assert.ok(anchors.includes(hash), `${page}: ${link}`);
    }
  }
});
