// The Coverage profile, with each test's own coverage.

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { Explorer } from "./explorer";
import * as protocol from "./protocol";

export function addCoverage(explorer: Explorer, client: LanguageClient): { dispose(): void } {
  const { Coverage } = vscode.TestRunProfileKind;
  const profile = explorer.addProfile(
    vscode.l10n.t("Coverage"),
    Coverage,
    undefined,
    (selection, runId) =>
      client.sendRequest(protocol.runTest, { ...selection, runId, coverage: true }),
  );
  const origins = new WeakMap<vscode.FileCoverage, { runId: string; uri: string }>();
  const convert = client.protocol2CodeConverter;

  const load = async (
    file: vscode.FileCoverage,
    id?: string,
  ): Promise<vscode.FileCoverageDetail[]> => {
    const origin = origins.get(file);
    if (origin === undefined) return [];
    const details = await client.sendRequest(protocol.coverageDetails, { ...origin, id });
    return [
      ...details.lines.map(({ hits, range, branches }) => {
        const ways = branches.map((taken) => new vscode.BranchCoverage(taken));
        return new vscode.StatementCoverage(hits, convert.asRange(range), ways);
      }),
      ...details.functions.map(
        ({ name, hits, range }) =>
          new vscode.DeclarationCoverage(name, hits, convert.asRange(range)),
      ),
    ];
  };
  profile.loadDetailedCoverage = (_run, file) => load(file);
  profile.loadDetailedCoverageForTest = (_run, file, test) => load(file, test.id);

  return client.onNotification(protocol.coverage, ({ runId, root, files }) => {
    const count = ({ covered, total }: protocol.Share): vscode.TestCoverageCount =>
      new vscode.TestCoverageCount(covered, total);
    for (const { uri, lines, branches, functions, tests } of files) {
      const items = tests.flatMap((id) => explorer.tree.find(root, id) ?? []);
      const shares = [count(lines), count(branches), count(functions)] as const;
      const file = new vscode.FileCoverage(convert.asUri(uri), ...shares, items);
      origins.set(file, { runId, uri });
      explorer.runs.find(runId)?.addCoverage(file);
    }
  });
}
