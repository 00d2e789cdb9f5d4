// Starts runs, and routes the server's events to the VS Code run that they belong to.

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { Backlog } from "./backlog";
import * as protocol from "./protocol";
import { Results } from "./results";
import { descendants, type TestTree } from "./tree";

/** Sets one project's part of a run going. Its events must then arrive under `runId`. */
export type Launcher = (
  selection: protocol.Selection,
  runId: string,
  run: vscode.TestRun,
) => Promise<unknown>;

/** One project's part of a run. */
interface Part {
  run: vscode.TestRun;
  backlog: Backlog;
  /** Resolves when the events so far have been shown. */
  shown: Promise<void>;
  done: () => void;
}

/** Marking more as waiting would take the window longer than running them takes. */
const MOST_ENQUEUED = 500;

export class Runs {
  private readonly active = new Map<string, Part>();
  private readonly results: Results;

  constructor(
    private readonly controller: vscode.TestController,
    private readonly tree: TestTree,
    private readonly client: LanguageClient,
  ) {
    this.results = new Results(tree, client);
  }

  /** The request that a lens or a code action stands for, if the sidebar has its tests. */
  async requestFor(
    { root, include }: protocol.Selection,
    profile: vscode.TestRunProfile,
  ): Promise<vscode.TestRunRequest | undefined> {
    const find = (): (vscode.TestItem | undefined)[] =>
      include?.map((id) => this.tree.find(root, id)) ?? [this.tree.projectNode(root)];
    if (find().includes(undefined)) await this.tree.refresh();
    const items = find();
    if (!items.every((item) => item !== undefined)) return undefined;
    return new vscode.TestRunRequest(items, undefined, profile);
  }

  /** Runs what `request` selects, and resolves when all of it has ended. */
  async start(request: vscode.TestRunRequest, launch: Launcher): Promise<void> {
    const run = this.controller.createTestRun(request);
    try {
      await this.enqueue(run, request);
      const selections = run.token.isCancellationRequested ? [] : this.tree.selections(request);
      await Promise.all(selections.map((selection) => this.launchPart(run, selection, launch)));
    } finally {
      run.end();
    }
  }

  receive(batch: protocol.TestEvents): void {
    if (!this.active.has(batch.runId) && batch.events[0]?.type === "SuiteStarted") {
      this.adopt(batch);
    }
    const part = this.active.get(batch.runId);
    if (part === undefined) return;
    part.backlog.add(batch.events);
    part.shown = part.shown
      .then(() => this.results.show(part.run, batch.root, part.backlog))
      .catch((error: unknown) => {
        this.client.error("Showing results failed", error, false);
      });
    if (batch.events.at(-1)?.type === "SuiteFinished") this.end(batch.runId);
  }

  find(runId: string): vscode.TestRun | undefined {
    return this.active.get(runId)?.run;
  }

  /** Stops waiting for a run, whether or not its last event came. */
  end(runId: string): void {
    const part = this.active.get(runId);
    void part?.shown.then(part.done);
    this.active.delete(runId);
  }

  endAll(): void {
    for (const runId of this.active.keys()) this.end(runId);
  }

  private async enqueue(run: vscode.TestRun, request: vscode.TestRunRequest): Promise<void> {
    const included = request.include ?? [...this.controller.items].map(([, item]) => item);
    for (const item of included) await this.tree.loadRows(item);
    const excluded = new Set(request.exclude?.flatMap((item) => [...descendants(item)]));
    const cases = included
      .flatMap((top) => [...descendants(top)])
      .filter((item) => item.children.size === 0 && !excluded.has(item));
    for (const item of cases.length > MOST_ENQUEUED ? [] : cases) run.enqueued(item);
  }

  private async launchPart(
    run: vscode.TestRun,
    selection: protocol.Selection,
    launch: Launcher,
  ): Promise<void> {
    const runId = randomUUID();
    const ended = this.follow(runId, run);
    try {
      await launch(selection, runId, run);
    } catch (error) {
      this.end(runId);
      const reason = error instanceof Error ? error.message : String(error);
      void vscode.window.showErrorMessage(vscode.l10n.t("The tests did not run: {0}", reason));
    }
    await ended;
  }

  /** Shows a run that the server started by itself, as live mode does. */
  private adopt({ runId, root }: protocol.TestEvents): void {
    const project = this.tree.projectNode(root);
    const request = new vscode.TestRunRequest(project && [project], [], undefined, true, true);
    const run = this.controller.createTestRun(request, undefined, false);
    void this.follow(runId, run).then(() => {
      run.end();
    });
  }

  private async follow(runId: string, run: vscode.TestRun): Promise<void> {
    const cancellation = run.token.onCancellationRequested(() => {
      this.client.sendRequest(protocol.cancelRun, { runId }).catch(() => {
        this.end(runId);
      });
    });
    await new Promise<void>((done) =>
      this.active.set(runId, { run, backlog: new Backlog(), shown: Promise.resolve(), done }),
    );
    cancellation.dispose();
  }
}
