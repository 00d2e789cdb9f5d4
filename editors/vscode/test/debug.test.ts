// The debugger, used as a person uses it. The steps share one editor, which is slow to start.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { withWorkbench, type Workbench } from "./workbench";

const GREETER = `funcao principal() {
  imprimir("olá, \${ler_linha()!}")
}
`;

async function press({ page }: Workbench, button: string): Promise<void> {
  await page.locator(`.debug-toolbar a[aria-label^="${button}"]`).click();
}

async function pausedAt({ page }: Workbench, line: number): Promise<void> {
  const top = page.locator(".debug-call-stack .stack-frame .line-number").first();
  await top.filter({ hasText: RegExp(`^${line}:`) }).waitFor();
}

async function ended({ page }: Workbench): Promise<void> {
  await page.locator(".debug-toolbar").waitFor({ state: "hidden" });
}

const STEPS: Record<string, (workbench: Workbench) => Promise<void>> = {
  "the Debug lens stops at a breakpoint and shows the variables": async (workbench) => {
    const { page } = workbench;
    await workbench
      .lenses(/^Debug$/)
      .nth(1)
      .waitFor();
    await workbench.line("precos.somar()").click();
    await page.keyboard.press("F9");
    await page.locator(".codicon-debug-breakpoint").first().waitFor();
    await workbench
      .lenses(/^Debug$/)
      .nth(1)
      .click();
    await pausedAt(workbench, 2);
    await page.locator(".debug-variables .monaco-list-row", { hasText: /desconto.*5/ }).waitFor();
    await workbench.line("precos = [10, 20]").waitFor();
    await workbench.screenshot("debug");
  },

  "it steps forward and back": async (workbench) => {
    await press(workbench, "Step Over");
    await pausedAt(workbench, 11);
    await press(workbench, "Step Back");
    await pausedAt(workbench, 10);
    await press(workbench, "Continue");
    await pausedAt(workbench, 2);
  },

  "it stops at the failure, and the result reaches the lens and the sidebar": async (workbench) => {
    await press(workbench, "Continue");
    await workbench.page.locator(".exception-widget", { hasText: /received:\s35/ }).waitFor();
    await workbench.screenshot("debug-failure");
    await press(workbench, "Continue");
    await ended(workbench);
    await workbench.lenses(/FAILED/).waitFor();
    await workbench.showTests();
    for (const label of ["lição #1 100%", "carrinho.pulso"]) await workbench.expand(label);
    await workbench.row("aplica o desconto (Failed)").waitFor();
  },

  "the unsaved text is what runs": async (workbench) => {
    await workbench.pick("Remove All Breakpoints");
    await workbench.line("cupom de 5").click();
    await workbench.page.keyboard.press("Control+Home");
    await workbench.retype("precos.somar()", "precos.somar() - desconto");
    await workbench
      .lenses(/outdated/)
      .first()
      .waitFor();
    await workbench
      .lenses(/^Debug$/)
      .nth(1)
      .click();
    await workbench.lenses(/PASSED/).waitFor();
    await ended(workbench);
    assert.match(
      fs.readFileSync(path.join(workbench.project, "carrinho.pulso"), "utf8"),
      /\+ desconto/,
    );
  },

  "the sidebar has a Debug profile": async (workbench) => {
    await workbench.act("soma os preços", "Debug Test");
    await workbench.row("soma os preços (Passed)").waitFor();
    await ended(workbench);
  },

  "F5 debugs a program, which reads from the console": async (workbench) => {
    const { page } = workbench;
    fs.writeFileSync(path.join(workbench.project, "saudar.pulso"), GREETER);
    await workbench.pick("saudar.pulso", "");
    await workbench.line("ler_linha").click();
    await page.keyboard.press("F5");
    await page.locator(".repl .monaco-list-row", { hasText: "waiting for input" }).waitFor();
    await page.locator(".repl-input-wrapper .view-lines").click();
    await page.keyboard.insertText("Zoé");
    await page.keyboard.press("Enter");
    await page.locator(".repl .monaco-list-row", { hasText: /olá,\sZoé/ }).waitFor();
    await ended(workbench);
  },
};

void test("the debugger", (context) =>
  withWorkbench("carrinho.pulso", async (workbench) => {
    for (const [name, step] of Object.entries(STEPS)) {
      const start = Date.now();
      await step(workbench);
      context.diagnostic(`${name} (${Date.now() - start} ms)`);
    }
  }));
