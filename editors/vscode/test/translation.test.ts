// All that the extension says in English, it says in Portuguese too.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";

function keysOf(file: string): Set<string> {
  return new Set(Object.keys(JSON.parse(fs.readFileSync(file, "utf8")) as object));
}

function captures(text: string, pattern: RegExp): Set<string | undefined> {
  return new Set([...text.matchAll(pattern)].map((match) => match[1]));
}

void test("the source's sentences are translated", () => {
  const source = fs.readdirSync("src").map((name) => fs.readFileSync(`src/${name}`, "utf8"));
  const sentences = captures(source.join(""), /l10n\.t\(\s*"([^"]*)"/g);
  assert.deepEqual(keysOf("l10n/bundle.l10n.pt-br.json"), sentences);
});

void test("the manifest's sentences are translated", () => {
  const names = captures(fs.readFileSync("package.json", "utf8"), /"%([\w.]+)%"/g);
  assert.deepEqual(keysOf("package.nls.json"), names);
  assert.deepEqual(keysOf("package.nls.pt-br.json"), names);
});
