// The test protocol of prova-lsp, as docs/protocol.md describes it.

import { NotificationType, type Range, RequestType } from "vscode-languageclient/node";

export interface TestItem {
  id: string;
  parent?: string;
  kind: "group" | "test" | "table" | "row" | "property";
  label: string;
  range: Range;
  selectionRange: Range;
  tags: string[];
  ignored?: string;
  /** Set on a table whose rows were left out for being too many. */
  rows?: number;
}

export interface TestFile {
  root: string;
  uri: string;
  id: string;
  version?: number;
  tests: TestItem[];
}

export interface Selection {
  root: string;
  include?: string[];
  exclude?: string[];
}

export interface Place {
  uri?: string;
  range?: Range;
}

export interface Failure extends Place {
  message: string;
  expression?: string;
  expected?: string;
  actual?: string;
  diff?: string;
  stack?: (Place & { function: string })[];
}

export interface CaseFinished {
  type: "CaseFinished";
  id: string;
  outcome:
    | "passed"
    | "failed"
    | "runtimeError"
    | "timeout"
    | "ignored"
    | "blocked"
    | "cancelled"
    | "runnerError";
  durationUs: number;
  failure?: Failure;
  reason?: string;
}

export type TestEvent =
  | { type: "SuiteStarted"; total: number }
  | { type: "CaseStarted"; id: string }
  | { type: "Stdout"; id: string; text: string }
  | CaseFinished
  | { type: "SuiteFinished"; durationUs: number };

export interface TestEvents {
  runId: string;
  root: string;
  events: TestEvent[];
}

export const listTests = new RequestType<
  { uri?: string; parent?: string; profile?: string },
  { files: TestFile[] },
  void
>("prova/listTests");
export const catalogChanged = new NotificationType<TestFile>("prova/catalogChanged");
export const runTest = new RequestType<
  Selection & { runId: string; coverage?: boolean; profile?: string },
  { total: number },
  void
>("prova/runTest");
export const testEvents = new NotificationType<TestEvents>("prova/testEvents");
export const reportEvents = new NotificationType<TestEvents>("prova/reportEvents");
export const cancelRun = new RequestType<{ runId: string }, null, void>("prova/cancelRun");
export const resultsOutdated = new NotificationType<{ root: string; ids: string[] }>(
  "prova/resultsOutdated",
);
export const setLive = new RequestType<Selection & { enabled: boolean }, null, void>(
  "prova/setLive",
);

export interface Share {
  covered: number;
  total: number;
}

export const coverage = new NotificationType<{
  runId: string;
  root: string;
  files: { uri: string; lines: Share; branches: Share; functions: Share; tests: string[] }[];
}>("prova/coverage");
export const coverageDetails = new RequestType<
  { runId: string; uri: string; id?: string },
  {
    lines: { range: Range; hits: number; branches: number[] }[];
    functions: { name: string; range: Range; hits: number }[];
  },
  void
>("prova/coverageDetails");
