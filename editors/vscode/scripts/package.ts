// Builds prova.vsix with the server inside: `npm run package [-- SERVER]`.
// Without SERVER, the path of a prova-lsp that is already built, it makes a release build.

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const executable = process.platform === "win32" ? "prova-lsp.exe" : "prova-lsp";

function buildServer(): string {
  const args = ["build", "--release", "--locked", "--bin", "prova-lsp", "--target-dir", "target"];
  execFileSync("cargo", args, { cwd: "../..", stdio: "inherit" });
  return path.join("../../target/release", executable);
}

async function main(server: string): Promise<void> {
  fs.mkdirSync("server", { recursive: true });
  fs.copyFileSync(server, path.join("server", executable));
  fs.copyFileSync("../../LICENSE", "LICENSE");
  await build({
    entryPoints: ["src/extension.ts"],
    bundle: true,
    minify: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    outdir: "dist",
  });
  await createVSIX({
    packagePath: "prova.vsix",
    target: `${process.platform}-${process.arch}`,
    dependencies: false,
    allowMissingRepository: true,
  });
}

void main(process.argv[2] ?? buildServer());
