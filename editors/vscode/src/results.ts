// Shows the server's events in a VS Code test run.

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { Backlog } from "./backlog";
import type * as protocol from "./protocol";
import type { TestTree } from "./tree";

const EVENTS_AT_ONCE = 100;

export class Results {
  private shown = 0;

  constructor(
    private readonly tree: TestTree,
    private readonly client: LanguageClient,
  ) {}

  /** Empties `backlog`, which may grow meanwhile. */
  async show(run: vscode.TestRun, root: string, backlog: Backlog): Promise<void> {
    for (let event; !run.token.isCancellationRequested && (event = backlog.take());) {
      // A round trip to the window lets it draw, where thousands of results at once would freeze it.
      if (++this.shown % EVENTS_AT_ONCE === 0) await vscode.commands.executeCommand("noop");
      const item = this.tree.find(root, event.id);
      if (item === undefined) continue;
      if (event.type === "Stdout") run.appendOutput(forTerminal(event.text), undefined, item);
      else if (event.type === "CaseFinished") this.finish(run, item, event);
      else run.started(item);
    }
  }

  private finish(run: vscode.TestRun, item: vscode.TestItem, event: protocol.CaseFinished): void {
    const milliseconds = event.durationUs / 1000;
    switch (event.outcome) {
      case "passed":
        run.passed(item, milliseconds);
        return;
      case "failed":
        run.failed(item, this.message(item, event), milliseconds);
        return;
      case "cancelled":
        // It says nothing of the test, which keeps its last result.
        return;
      case "ignored":
        if (event.reason) run.appendOutput(forTerminal(`${event.reason}\n`), undefined, item);
        run.skipped(item);
        return;
      case "runtimeError":
      case "timeout":
      case "blocked":
      case "runnerError":
        run.errored(item, this.message(item, event), milliseconds);
        return;
    }
  }

  private message(item: vscode.TestItem, event: protocol.CaseFinished): vscode.TestMessage {
    const failure = event.failure ?? { message: event.reason ?? event.outcome };
    const message = new vscode.TestMessage(failure.message);
    if (failure.expected !== undefined && failure.actual !== undefined) {
      message.expectedOutput = inLines(failure.expected);
      message.actualOutput = inLines(failure.actual);
    }
    const ownLine = item.uri && item.range && new vscode.Location(item.uri, item.range.start);
    message.location = this.location(failure) ?? ownLine;
    message.stackTrace = failure.stack?.map((frame) => {
      const location = this.location(frame);
      return new vscode.TestMessageStackFrame(frame.function, location?.uri, location?.range.start);
    });
    return message;
  }

  private location({ uri, range }: protocol.Place): vscode.Location | undefined {
    return uri && range ? this.client.protocol2CodeConverter.asLocation({ uri, range }) : undefined;
  }
}

/** A value comes on one line, and the diff view compares lines. */
function inLines(value: string): string {
  return value.replace(/\\./g, (escape) => (escape === "\\n" ? `${escape}\n` : escape));
}

/** Output goes to a terminal, which needs CRLF and would obey a test's control characters. */
function forTerminal(text: string): string {
  return text
    .replace(/\r\n/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, (control) => `\\u{${control.charCodeAt(0).toString(16)}}`)
    .replace(/\n/g, "\r\n");
}
