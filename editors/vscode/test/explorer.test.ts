// The test explorer, used as a person uses it. The steps share one editor, which is slow to start.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { withWorkbench, type Workbench } from "./workbench";

const STEPS: Record<string, (workbench: Workbench) => Promise<void>> = {
  "the server starts only once the folder is trusted": async (workbench) => {
    const { page } = workbench;
    await page.getByRole("button", { name: /^No, I don't trust/ }).click();
    await workbench.pick("Extensions: Show Extensions Unsupported By Workspace");
    const disabled = page.locator(".pane", { hasText: /Disabled in Restricted Mode/i });
    await disabled.locator(".extension-list-item", { hasText: "Prova" }).waitFor();
    assert.deepEqual(workbench.serverProcesses(), []);
    await workbench.pick("Workspaces: Manage Workspace Trust");
    await page.getByRole("button", { name: "Trust", exact: true }).click();
    await page.locator(".workspace-trust-editor", { hasText: "You trust this folder" }).waitFor();
    await page.locator(".monaco-modal-editor-block .codicon-close").first().click();
    await workbench.lenses(/^Run\sfile$/).waitFor();
    assert.equal(workbench.serverProcesses().length, 1);
  },

  "a lens run fails in the sidebar and the gutter": async (workbench) => {
    await workbench.showTests();
    await workbench.lenses(/^Run$/).nth(1).click();
    await workbench.lenses(/FAILED/).waitFor();
    await workbench.page.locator(".testing-run-glyph.codicon-testing-failed-icon").waitFor();
    for (const label of ["lição #1 100%", "carrinho.pulso", "um só item", "custa ${preco}"]) {
      await workbench.expand(label);
    }
    await workbench.row("aplica o desconto (Failed)").waitFor();
    await workbench.lenses(/^Run\sfile/).click();
    await workbench.row("custa 99 (Passed)").waitFor();
  },

  "the hover and the peek show the diff": async (workbench) => {
    const { page } = workbench;
    await workbench.lenses(/3\spassed/).waitFor();
    await workbench.line("→ cupom de 5").waitFor();
    await workbench.line("desconto: 5)").hover({ position: { x: 40, y: 8 } });
    await page.locator(".monaco-hover:visible", { hasText: /\+\sreceived:\s35/ }).waitFor();
    await page
      .locator(".monaco-hover:visible", { hasText: /Quick\sFix/ })
      .first()
      .waitFor();
    await workbench.screenshot("hover");
    await page.locator(".test-error-content-widget").first().click();
    const peek = page.locator(".test-output-peek");
    await peek.locator(".editor.original .view-lines", { hasText: "25" }).first().waitFor();
    await peek.locator(".editor.modified .view-lines", { hasText: "35" }).first().waitFor();
    await workbench.screenshot("peek");
    await page.keyboard.press("Escape");
  },

  "code that is mended without saving passes": async (workbench) => {
    await workbench.retype("precos.somar()", "precos.somar() - desconto");
    await workbench.lenses(/FAILED.*outdated/).waitFor();
    await workbench.screenshot("outdated");
    await workbench.act("aplica o desconto", "Run Test");
    await workbench.row("aplica o desconto (Passed)").waitFor();
    const saved = fs.readFileSync(path.join(workbench.project, "carrinho.pulso"), "utf8");
    assert.match(saved, /\+ desconto/);
  },

  "a renamed test leaves no dead node, and the tree stays open": async (workbench) => {
    await workbench.line("soma os preços").click({ position: { x: 60, y: 8 } });
    for (const key of ["End", "ArrowLeft", "ArrowLeft", "ArrowLeft"]) {
      await workbench.page.keyboard.press(key);
    }
    await workbench.page.keyboard.type(" todos");
    await workbench.row("soma os preços todos").waitFor();
    await workbench.pick("Test: Refresh Tests");
    await workbench.row("custa 99 (Passed)").waitFor();
    assert.equal(await workbench.row("soma os preços").count(), 1);
  },

  "a continuous run follows the typing": async (workbench) => {
    await workbench.pick("Test: Start Continuous Run");
    await workbench.retype("precos.somar()", "precos.somar() - desconto - 1");
    await workbench.row("custa 99 (Failed)").waitFor();
    await workbench.retype("precos.somar()", "precos.somar() - desconto");
    await workbench.row("custa 99 (Passed)").waitFor();
    await workbench.pick("Test: Stop Continuous Run");
  },

  "a coverage run marks the lines that ran": async (workbench) => {
    await workbench.pick("Test: Run All Tests with Coverage");
    await workbench.page.locator(".test-coverage-list-item", { hasText: "carrinho" }).click();
    await workbench.page.locator(".coverage-deco-gutter.coverage-deco-hit").first().waitFor();
    await workbench.screenshot("coverage");
    await workbench.page.locator(".test-coverage-list-item").hover();
    await workbench.page.locator('a[aria-label^="Clear Coverage"]').first().click();
  },

  "an endless test is cancelled": async (workbench) => {
    const endless = '@tempo_limite(600000)\nteste "sem fim" { enquanto verdadeiro {} }';
    fs.writeFileSync(path.join(workbench.project, "infinito.pulso"), endless);
    await workbench.act("infinito.pulso", "Run Test");
    const spinner = workbench.row("infinito.pulso").locator(".codicon-loading");
    await spinner.waitFor();
    await workbench.pick("Test: Cancel Test Run");
    await spinner.waitFor({ state: "detached" });
    fs.rmSync(path.join(workbench.project, "infinito.pulso"));
    await workbench.row("infinito.pulso").waitFor({ state: "detached" });
  },

  "a server that is restarted or dies runs tests, and their output is shown": async (workbench) => {
    await workbench.pick("Prova: Restart Server");
    await workbench.lenses(/^Run\sfile$/).click();
    await workbench.lenses(/4\spassed/).waitFor();
    const [server] = workbench.serverProcesses();
    assert.ok(server);
    process.kill(server, "SIGKILL");
    await workbench.retype("precos.somar()", "precos.somar() - desconto // de novo");
    await workbench.lenses(/^Run\sfile$/).click();
    await workbench.lenses(/4\spassed/).waitFor();
    await workbench.pick("Test: Show Output");
    await workbench.page.locator(".xterm-rows", { hasText: /cupom\sde\s5/ }).waitFor();
  },

  "the sidebar answers while ten thousand cases are shown": async (workbench) => {
    const numbers = [...Array(100).keys()];
    const tests = numbers.map((n) => `teste "caso ${n}" { assert(${n} >= 0) }\n`).join("");
    const prepared = path.join(workbench.project, "..", "muitos");
    fs.mkdirSync(prepared);
    for (const n of numbers) fs.writeFileSync(path.join(prepared, `${n}.pulso`), tests);
    fs.renameSync(prepared, path.join(workbench.project, "muitos"));
    // The settings hide this folder from the watcher.
    await workbench.pick("Test: Refresh Tests");
    await workbench.act("muitos", "Run Test");
    await workbench.expand("muitos");
    await workbench.row("0.pulso").locator(".codicon-testing-passed-icon").first().waitFor();
    await workbench.pick("Test: Cancel Test Run");
    await workbench.row("muitos").locator(".codicon-loading").waitFor({ state: "detached" });
  },

  "a server that is missing is explained": async (workbench) => {
    const folder = path.join(workbench.project, ".vscode");
    fs.mkdirSync(folder);
    fs.writeFileSync(path.join(folder, "settings.json"), '{ "prova.serverPath": "/nenhum" }');
    await workbench.page.locator(".notification-toast", { hasText: "names no program" }).waitFor();
  },
};

void test("the test explorer", (context) =>
  withWorkbench(
    "carrinho.pulso",
    async (workbench) => {
      for (const [name, step] of Object.entries(STEPS)) {
        const start = Date.now();
        await step(workbench);
        context.diagnostic(`${name} (${Date.now() - start} ms)`);
      }
    },
    { asksForTrust: true },
  ));
