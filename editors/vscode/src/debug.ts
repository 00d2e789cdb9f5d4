// Debugging: the Debug profile and lenses, F5, and the way from a debugged case to its result.

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { Explorer } from "./explorer";
import * as protocol from "./protocol";
import type { Launcher } from "./runs";
import { type CommandHandlers, findServer } from "./server";

const TYPE = "prova";

/** The fields of a launch that the extension itself reads. */
interface Launch extends vscode.DebugConfiguration {
  root?: string;
  program?: string;
  /** Of the test run that started it. */
  runId?: string;
}

export function registerDebugging(
  context: vscode.ExtensionContext,
  client: LanguageClient,
  explorer: Explorer,
  commands: CommandHandlers,
): vscode.Disposable {
  const { Debug } = vscode.TestRunProfileKind;
  explorer.addProfile(vscode.l10n.t("Debug"), Debug, "prova.debugTest", debugTests(explorer));
  commands.set("prova.debugProgram", async (argument) => {
    const uri = vscode.Uri.parse((argument as { uri: string }).uri);
    await vscode.debug.startDebugging(
      vscode.workspace.getWorkspaceFolder(uri),
      programAt(uri.fsPath),
    );
  });
  return vscode.Disposable.from(
    vscode.debug.registerDebugConfigurationProvider(TYPE, configurations),
    vscode.debug.registerDebugAdapterDescriptorFactory(TYPE, {
      async createDebugAdapterDescriptor() {
        const server = await findServer(context);
        return server === undefined
          ? undefined
          : new vscode.DebugAdapterExecutable(server, ["--dap"]);
      },
    }),
    vscode.debug.registerDebugAdapterTrackerFactory(TYPE, {
      createDebugAdapterTracker: (session) =>
        resultTracker(session.configuration, client, explorer),
    }),
  );
}

function programAt(program: string): Launch {
  return { type: TYPE, request: "launch", name: vscode.l10n.t("Debug principal"), program };
}

function debugTests(explorer: Explorer): Launcher {
  return async ({ root, include, exclude }, runId, testRun) => {
    const uri = vscode.Uri.parse(root);
    const name = vscode.l10n.t("Debug tests");
    const launch: Launch = {
      type: TYPE,
      request: "launch",
      name,
      root: uri.fsPath,
      include,
      exclude,
      runId,
    };
    const starting = vscode.debug.onDidStartDebugSession((session) => {
      if ((session.configuration as Launch).runId !== runId) return;
      testRun.token.onCancellationRequested(() => vscode.debug.stopDebugging(session));
    });
    const folder = vscode.workspace.getWorkspaceFolder(uri);
    const started = await vscode.debug.startDebugging(folder, launch, { testRun });
    starting.dispose();
    // VS Code has already shown the adapter's reason.
    if (!started) explorer.runs.end(runId);
  };
}

const configurations: vscode.DebugConfigurationProvider = {
  provideDebugConfigurations: () => [programAt("${file}")],

  /** F5 without a `launch.json` brings an empty configuration. */
  resolveDebugConfiguration(_, launch: Launch): Launch {
    const namesTarget = launch.root !== undefined || launch.program !== undefined;
    return namesTarget ? launch : { ...launch, ...programAt("${file}") };
  },

  /** The texts are added last, so that a `${…}` in them is not taken for a variable of VS Code's. */
  resolveDebugConfigurationWithSubstitutedVariables(_, launch: Launch): Launch {
    const unsaved = vscode.workspace.textDocuments.filter(
      (document) =>
        document.isDirty && document.languageId === "pulso" && document.uri.scheme === "file",
    );
    const overlays = Object.fromEntries(unsaved.map((it) => [it.uri.fsPath, it.getText()]));
    return { overlays, ...launch };
  },
};

/** Hands a session's test events to the server, which shows them like those of any run. */
function resultTracker(
  { root, runId = randomUUID() }: Launch,
  client: LanguageClient,
  explorer: Explorer,
): vscode.DebugAdapterTracker {
  let hasFinished = false;
  const giveUp = (): void => {
    explorer.runs.end(runId);
  };
  return {
    onDidSendMessage({ event, body }: { event?: string; body: { events: protocol.TestEvent[] } }) {
      if (event !== "provaTestEvents" || root === undefined) return;
      hasFinished = body.events.at(-1)?.type === "SuiteFinished";
      const batch = { runId, root: vscode.Uri.file(root).toString(), events: body.events };
      client.sendNotification(protocol.reportEvents, batch).catch(giveUp);
    },
    onExit() {
      if (!hasFinished) giveUp();
    },
  };
}
