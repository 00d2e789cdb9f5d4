// Finds prova-lsp and makes the language client that talks to it.

import { type ChildProcess, spawn } from "node:child_process";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import {
  type ClientCapabilities,
  LanguageClient,
  type StaticFeature,
} from "vscode-languageclient/node";
import which from "which";

/** What the extension does itself with a lens or a code action, by the name of its command. */
export type CommandHandlers = Map<
  string,
  (argument: unknown, leaveToServer: () => unknown) => Promise<void>
>;

/** The setting, else the copy in the `.vsix`, else `PATH`. Tells the user when there is none. */
export async function findServer(context: vscode.ExtensionContext): Promise<string | undefined> {
  const setting = vscode.workspace.getConfiguration("prova").get<string>("serverPath", "").trim();
  const bundled = context.asAbsolutePath(path.join("server", "prova-lsp"));
  const candidates = setting === "" ? [bundled, "prova-lsp"] : [expand(setting)];
  for (const candidate of candidates) {
    const found = await which(candidate, { nothrow: true });
    if (found !== null) return found;
  }
  void explainMissingServer(setting);
  return undefined;
}

function expand(setting: string): string {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? ".";
  return setting
    .replace(/^~(?=[/\\])/, () => os.homedir())
    .replace("${workspaceFolder}", () => folder);
}

async function explainMissingServer(setting: string): Promise<void> {
  const message =
    setting === ""
      ? vscode.l10n.t(
          "Prova needs its server, prova-lsp. Install it by running “cargo install --path .” in Prova's source folder, or say where it is in the setting prova.serverPath.",
        )
      : vscode.l10n.t("The setting prova.serverPath names no program: {0}", setting);
  if (await vscode.window.showErrorMessage(message, vscode.l10n.t("Open Settings"))) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "prova.serverPath");
  }
}

export function createClient(
  context: vscode.ExtensionContext,
  commands: CommandHandlers,
): LanguageClient {
  // The path is looked up at each start, so a restart follows a changed setting.
  const launch = async (): Promise<ChildProcess> => {
    const server = await findServer(context);
    if (server === undefined) throw new Error("prova-lsp not found");
    return spawn(server, ["--stdio"], { windowsHide: true });
  };
  const client = new LanguageClient("prova", "Prova", launch, {
    documentSelector: [{ scheme: "file", language: "pulso" }],
    middleware: {
      // VS Code draws its own badge with the received value, right over the server's hint.
      provideInlayHints: async (document, range, token, next) =>
        (await next(document, range, token))?.filter(
          ({ label }) => typeof label !== "string" || !label.startsWith("✗"),
        ),
      executeCommand: (command, args: unknown[], next): unknown =>
        commands.get(command)?.(args[0], () => next(command, args)) ?? next(command, args),
    },
  });
  client.registerFeature(testProtocol);
  return client;
}

const testProtocol: StaticFeature = {
  fillClientCapabilities(capabilities: ClientCapabilities): void {
    capabilities.experimental = { provaTests: true };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};
