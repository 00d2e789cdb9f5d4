// Prova for VS Code. All logic lives in the server; this extension only translates.

import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  type LanguageClient,
} from "vscode-languageclient/node";
import { registerDebugging } from "./debug";
import { addCoverage } from "./coverage";
import { Explorer } from "./explorer";
import { type CommandHandlers, createClient, findServer } from "./server";

let running: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const commands: CommandHandlers = new Map();
  const client = createClient(context, commands);
  const explorer = new Explorer(client, commands);
  running = client;

  const restart = async (): Promise<void> => {
    if (client.isRunning()) await client.stop();
    if ((await findServer(context)) !== undefined) await client.start();
  };
  context.subscriptions.push(
    explorer,
    registerDebugging(context, client, explorer, commands),
    addCoverage(explorer, client),
    vscode.commands.registerCommand("prova.restartServer", restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("prova.serverPath")) await restart();
      if (change.affectsConfiguration("prova.live") && client.isRunning()) {
        await client.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (running?.isRunning()) await running.stop();
}
