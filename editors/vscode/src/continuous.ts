// VS Code's continuous run, which is the server's live mode.

import type * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import * as protocol from "./protocol";
import type { TestTree } from "./tree";

export class ContinuousRuns {
  /** Each eye icon that is on in the sidebar is a request of its own. */
  private readonly requests = new Set<vscode.TestRunRequest>();
  private liveRoots = new Set<string>();

  constructor(
    private readonly tree: TestTree,
    private readonly client: LanguageClient,
  ) {}

  async watch(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    this.requests.add(request);
    token.onCancellationRequested(() => {
      this.requests.delete(request);
      void this.tellServer();
    });
    await this.tellServer();
  }

  async tellServer(): Promise<void> {
    const wanted = new Map<string, protocol.Selection>();
    for (const selection of [...this.requests].flatMap((it) => this.tree.selections(it))) {
      const earlier = wanted.get(selection.root);
      wanted.set(selection.root, earlier === undefined ? selection : union(earlier, selection));
    }
    const stopped = [...this.liveRoots].filter((root) => !wanted.has(root));
    this.liveRoots = new Set(wanted.keys());
    const changes = [
      ...stopped.map((root) => ({ root, enabled: false })),
      ...[...wanted.values()].map((selection) => ({ ...selection, enabled: true })),
    ];
    await Promise.all(changes.map((change) => this.client.sendRequest(protocol.setLive, change)));
  }
}

function union(a: protocol.Selection, b: protocol.Selection): protocol.Selection {
  return {
    root: a.root,
    include: a.include && b.include && [...a.include, ...b.include],
    exclude: a.exclude?.filter((id) => b.exclude?.includes(id)),
  };
}
