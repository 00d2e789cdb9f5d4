// The test explorer: connects the sidebar, the gutter and the lenses to the server.

import * as vscode from "vscode";
import {
  DidChangeWatchedFilesNotification,
  FileChangeType,
  type FileEvent,
  type LanguageClient,
  State,
} from "vscode-languageclient/node";
import { ContinuousRuns } from "./continuous";
import * as protocol from "./protocol";
import { type Launcher, Runs } from "./runs";
import type { CommandHandlers } from "./server";
import { TestTree } from "./tree";

export class Explorer implements vscode.Disposable {
  readonly controller = vscode.tests.createTestController("prova", "Prova");
  readonly tree: TestTree;
  readonly runs: Runs;
  private readonly continuous: ContinuousRuns;
  private readonly subscriptions: { dispose(): unknown }[];
  private starts = 0;

  constructor(
    private readonly client: LanguageClient,
    private readonly commands: CommandHandlers,
  ) {
    this.tree = new TestTree(this.controller, client);
    this.runs = new Runs(this.controller, this.tree, client);
    this.continuous = new ContinuousRuns(this.tree, client);
    this.controller.refreshHandler = () => this.rescan();
    this.controller.resolveHandler = async (item) => {
      if (item !== undefined) await this.tree.loadRows(item);
    };
    const { Run } = vscode.TestRunProfileKind;
    const run = this.addProfile(vscode.l10n.t("Run"), Run, "prova.runTest", (selection, runId) =>
      client.sendRequest(protocol.runTest, { ...selection, runId }),
    );
    run.supportsContinuousRun = true;
    this.subscriptions = [
      this.controller,
      client.onNotification(protocol.catalogChanged, (file) => {
        this.tree.update(file);
      }),
      client.onNotification(protocol.testEvents, (batch) => {
        this.runs.receive(batch);
      }),
      client.onNotification(protocol.resultsOutdated, ({ root, ids }) => {
        const items = ids.flatMap((id) => this.tree.find(root, id) ?? []);
        if (items.length > 0) this.controller.invalidateTestResults(items);
      }),
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Stopped) this.runs.endAll();
        if (newState === State.Running && this.starts++ > 0) void this.resume();
      }),
    ];
  }

  /** Adds a way to run tests to the sidebar and the gutter, and to the lenses that have `command`. */
  addProfile(
    label: string,
    kind: vscode.TestRunProfileKind,
    command: string | undefined,
    launch: Launcher,
  ): vscode.TestRunProfile {
    const start = (
      request: vscode.TestRunRequest,
      token: vscode.CancellationToken,
    ): Promise<void> =>
      request.continuous ? this.continuous.watch(request, token) : this.runs.start(request, launch);
    const profile = this.controller.createRunProfile(label, kind, start, true);
    if (command !== undefined) {
      this.commands.set(command, async (argument, leaveToServer) => {
        const selection = (argument ?? { root: "" }) as protocol.Selection;
        const request = await this.runs.requestFor(selection, profile);
        // A file that the project excludes has lenses, but is not in the sidebar.
        await (request === undefined || "coverage" in selection
          ? leaveToServer()
          : this.runs.start(request, launch));
      });
    }
    return profile;
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  /** VS Code's watcher misses what it excludes, and what happens while it starts. */
  private async rescan(): Promise<void> {
    const changes = (vscode.workspace.workspaceFolders ?? []).map(({ uri }): FileEvent => ({
      uri: this.client.code2ProtocolConverter.asUri(uri),
      type: FileChangeType.Created,
    }));
    await this.client.sendNotification(DidChangeWatchedFilesNotification.type, { changes });
    await this.tree.refresh();
  }

  /** A new server announces its tests, but knows nothing of what the one before it showed. */
  private async resume(): Promise<void> {
    try {
      await this.tree.refresh();
      await this.continuous.tellServer();
    } catch (error) {
      this.client.error("Listing the tests failed", error, false);
    }
  }
}
