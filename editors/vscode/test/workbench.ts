// A real VS Code with the packaged extension: code-server's workbench, in Chromium.
// CODE_SERVER names the folder that code-server is installed in.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { chromium, type Locator, type Page } from "playwright-core";
import which from "which";

/** Generous, since the editor may share its machine with builds. */
const PATIENCE = 150_000;

const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoUpdate": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "workbench.enableExperiments": false,
  "workbench.settings.enableNaturalLanguageSearch": false,
  "chat.disableAIFeatures": true,
  "json.schemaDownload.enable": false,
  "git.enabled": false,
  "npm.fetchOnlinePackageInfo": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "remote.autoForwardPorts": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "files.watcherExclude": { "**/muitos": true, "**/muitos/**": true },
  "security.workspace.trust.startupPrompt": "always",
  "testing.saveBeforeTest": false,
  "terminal.integrated.gpuAcceleration": "off",
  "testing.automaticallyOpenTestResults": "neverOpen",
};

const BROWSER_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export class Workbench {
  constructor(
    readonly page: Page,
    /** A copy of editors/test-project, under a name that is hard on URIs. */
    readonly project: string,
  ) {}

  /** Runs a command by its title, or with `prefix` empty opens a file by its name. */
  async pick(title: string, prefix = ">"): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(prefix + title);
    const rows = this.page.locator(".quick-input-list .monaco-list-row", { hasText: title });
    await rows.first().click();
  }

  /** The editor's line that has this text. */
  line(text: string): Locator {
    const pattern = text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/ /g, "\\s");
    return this.page.locator(".editor-instance .view-line", { hasText: RegExp(pattern) }).first();
  }

  lenses(title: RegExp): Locator {
    return this.page.locator(".codelens-decoration a", { hasText: title });
  }

  /** The Testing sidebar's row whose label has this, such as `soma (Passed)`. */
  row(label: string): Locator {
    return this.page.locator(`.test-explorer .monaco-list-row[aria-label*="${label}"]`);
  }

  /** Clicks the button of a sidebar row whose label starts like `action`. */
  async act(label: string, action: string): Promise<void> {
    await this.row(label).hover();
    await this.row(label).locator(`a[aria-label^="${action}"]`).first().click();
  }

  async expand(label: string): Promise<void> {
    const isClosed = (await this.row(label).getAttribute("aria-expanded")) !== "true";
    if (isClosed) await this.row(label).locator(".monaco-tl-twistie").click();
  }

  async showTests(): Promise<void> {
    await this.page.locator('.activitybar a.action-label[aria-label^="Testing"]').click();
  }

  /** Types `text` over what the line that has `old` holds, without saving. */
  async retype(old: string, text: string): Promise<void> {
    await this.line(old).click({ position: { x: 60, y: 8 } });
    await this.page.keyboard.press("End");
    await this.page.keyboard.press("Shift+Home");
    await this.page.keyboard.insertText(text);
  }

  /** The ids of the processes that this editor started from the prova-lsp in the `.vsix`. */
  serverProcesses(): number[] {
    const own = path.resolve(this.project, "../../ext");
    const found = spawnSync("pgrep", ["--full", `^${own}/.*/prova-lsp --stdio`]);
    return (found.stdout.toString().match(/\d+/g) ?? []).map(Number);
  }

  /** Into out/screenshots. */
  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: path.join("out", "screenshots", `${name}.png`) });
  }
}

/** Opens `file` of the test project, and ends all that it started when `use` is done. */
export async function withWorkbench(
  file: string,
  use: (workbench: Workbench) => Promise<void>,
  { asksForTrust = false } = {},
): Promise<void> {
  const run = fs.mkdtempSync(path.join(os.tmpdir(), "prova-vscode-"));
  const project = path.join(run, "Área de Trabalho", "lição #1 100%");
  fs.cpSync("../test-project", project, { recursive: true });
  fs.mkdirSync(path.join(run, "data", "User"), { recursive: true });
  fs.writeFileSync(path.join(run, "data", "User", "settings.json"), JSON.stringify(SETTINGS));

  const installation = process.env.CODE_SERVER ?? "../../.tools/code-server";
  const node = path.resolve(installation, "bin/node");
  const common = [
    path.resolve(installation, "share/code-server/out/node/entry.js"),
    ...["--user-data-dir", path.join(run, "data"), "--extensions-dir", path.join(run, "ext")],
    ...["--disable-telemetry", "--disable-update-check"],
  ];
  const folders = { XDG_CONFIG_HOME: run, XDG_DATA_HOME: run, XDG_CACHE_HOME: run };
  const env = { ...process.env, ...folders, EXTENSIONS_GALLERY: "{}" };
  execFileSync(node, [...common, "--install-extension", path.resolve("prova.vsix")], { env });
  const serving = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"];
  if (!asksForTrust) serving.push("--disable-workspace-trust");
  const server = spawn(node, [...common, ...serving], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  try {
    await browse(await address(server.stdout), project, file, use);
  } catch (error) {
    fs.cpSync(path.join(run, "data", "logs"), path.join("out", "logs"), { recursive: true });
    throw error;
  } finally {
    if (server.pid !== undefined) process.kill(-server.pid, "SIGKILL");
    fs.rmSync(run, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function address(output: Readable): Promise<URL> {
  for await (const line of createInterface(output)) {
    const url = /listening on (http:\S+)/.exec(line)?.[1];
    if (url !== undefined) return new URL(url);
  }
  throw new Error("code-server did not start");
}

async function browse(
  url: URL,
  project: string,
  file: string,
  use: (workbench: Workbench) => Promise<void>,
): Promise<void> {
  const executablePath = await which("chromium");
  const browser = await chromium.launch({ executablePath, args: BROWSER_FLAGS });
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 720 } });
    page.setDefaultTimeout(PATIENCE);
    const remote = (name: string): string =>
      `vscode-remote://${url.host}${name.split("/").map(encodeURIComponent).join("/")}`;
    url.searchParams.set("folder", remote(project));
    url.searchParams.set("payload", JSON.stringify([["openFile", remote(`${project}/${file}`)]]));
    await page.goto(url.href);
    const workbench = new Workbench(page, project);
    await use(workbench).catch(async (error: unknown) => {
      await workbench.screenshot("failure");
      throw error;
    });
  } finally {
    await browser.close();
  }
}
