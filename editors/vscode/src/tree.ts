// The Testing sidebar's tree: project › folder › file › group › test › row.
//
// A node is updated in place for as long as its id lives. Replacing it would collapse the tree
// and drop its results.

import * as path from "node:path/posix";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import * as protocol from "./protocol";

interface Project {
  node: vscode.TestItem;
  files: Map<string, FileNodes>;
  tests: Map<string, vscode.TestItem>;
}

interface FileNodes {
  node: vscode.TestItem;
  ids: Set<string>;
}

export class TestTree {
  private readonly projects = new Map<string, Project>();
  /** The tables whose rows the server sends only on request. */
  private readonly largeTables = new WeakSet<vscode.TestItem>();

  constructor(
    private readonly controller: vscode.TestController,
    private readonly client: LanguageClient,
  ) {}

  /** The test, group or file that has this id. */
  find(root: string, id: string): vscode.TestItem | undefined {
    const project = this.projects.get(root);
    return project?.tests.get(id) ?? project?.files.get(id)?.node;
  }

  projectNode(root: string): vscode.TestItem | undefined {
    return this.projects.get(root)?.node;
  }

  /** What a request asks of each project that it touches. */
  selections(request: vscode.TestRunRequest): protocol.Selection[] {
    const included = request.include ?? [...this.projects.values()].map(({ node }) => node);
    const excluded = request.exclude ?? [];
    return [...this.projects].flatMap(([root, { node }]): protocol.Selection[] => {
      const own = (items: readonly vscode.TestItem[]): string[] =>
        items.filter((item) => rootOf(item) === root).map((item) => item.id);
      const [include, exclude] = [own(included), own(excluded)];
      if (include.length === 0 || excluded.includes(node)) return [];
      return [included.includes(node) ? { root, exclude } : { root, include, exclude }];
    });
  }

  /** The server announces each change before it answers, so this only waits and prunes. */
  async refresh(): Promise<void> {
    const unconfirmed = [...this.projects].flatMap(([root, { files }]) =>
      [...files].map(([id, nodes]) => ({ root, id, nodes, ids: nodes.ids })),
    );
    const { files } = await this.client.sendRequest(protocol.listTests, {});
    const listed = new Set(files.map((file) => file.root + "\0" + file.id));
    for (const { root, id, nodes, ids } of unconfirmed) {
      if (nodes.ids === ids && !listed.has(root + "\0" + id)) this.removeFile(root, id);
    }
  }

  update(file: protocol.TestFile): void {
    if (file.tests.length === 0) {
      this.removeFile(file.root, file.id);
      return;
    }
    const project = this.projects.get(file.root) ?? this.addProject(file.root);
    const nodes = project.files.get(file.id) ?? this.addFile(project, file);
    const gone = nodes.ids;
    nodes.ids = new Set(file.tests.map((test) => test.id));
    file.tests.forEach((test, order) => {
      this.place(project, nodes.node, test, order);
    });
    for (const id of gone) {
      if (!nodes.ids.has(id)) removeTest(project, project.tests.get(id));
    }
  }

  /** Fetches the rows of every large table at or below `item`. */
  async loadRows(item: vscode.TestItem): Promise<void> {
    for (const table of [...descendants(item)].filter((node) => this.largeTables.has(node))) {
      const project = this.projects.get(rootOf(table));
      if (project === undefined || table.uri === undefined) continue;
      const uri = this.client.code2ProtocolConverter.asUri(table.uri);
      const { files } = await this.client.sendRequest(protocol.listTests, {
        uri,
        parent: table.id,
      });
      const rows = files.flatMap((file) => file.tests).filter((test) => test.parent === table.id);
      const kept = new Set(rows.map((row, order) => this.place(project, table, row, order)));
      for (const [, row] of [...table.children]) {
        if (!kept.has(row)) removeTest(project, row);
      }
    }
  }

  private place(
    project: Project,
    container: vscode.TestItem,
    test: protocol.TestItem,
    order: number,
  ): vscode.TestItem {
    const parent = project.tests.get(test.parent ?? "") ?? container;
    const label = plainLabel(test.label);
    let node = project.tests.get(test.id);
    if (node?.parent !== parent) {
      removeTest(project, node);
      node = this.controller.createTestItem(test.id, label, container.uri);
      project.tests.set(test.id, node);
    }
    node.label = label;
    node.sortText = String(order).padStart(7, "0");
    node.range = this.client.protocol2CodeConverter.asRange(test.range);
    node.tags = test.tags.map((tag) => new vscode.TestTag(tag));
    node.description = describe(test);
    node.canResolveChildren = test.rows !== undefined;
    if (test.rows !== undefined) {
      this.largeTables.add(node);
    } else if (this.largeTables.delete(node)) {
      for (const [, row] of [...node.children]) removeTest(project, row);
    }
    // Last, since each change to a node that is in the tree is sent to the window by itself.
    if (node.parent === undefined) parent.children.add(node);
    return node;
  }

  private addProject(root: string): Project {
    const uri = vscode.Uri.parse(root);
    const node = this.controller.createTestItem(root, plainLabel(path.basename(uri.path)), uri);
    this.controller.items.add(node);
    const project: Project = { node, files: new Map(), tests: new Map() };
    this.projects.set(root, project);
    return project;
  }

  private addFile(project: Project, file: protocol.TestFile): FileNodes {
    const uri = vscode.Uri.parse(file.uri);
    const root = vscode.Uri.parse(file.root);
    const folders = path.relative(root.path, uri.path).split("/").slice(0, -1);
    let parent = project.node;
    folders.forEach((_, depth) => {
      // A folder's path is what selects the tests below it.
      const folder = folders.slice(0, depth + 1).join("/");
      parent = this.child(parent, folder.normalize(), vscode.Uri.joinPath(root, folder));
    });
    const nodes: FileNodes = { node: this.child(parent, file.id, uri), ids: new Set() };
    project.files.set(file.id, nodes);
    return nodes;
  }

  private child(parent: vscode.TestItem, id: string, uri: vscode.Uri): vscode.TestItem {
    const known = parent.children.get(id);
    if (known !== undefined) return known;
    const node = this.controller.createTestItem(id, plainLabel(path.basename(uri.path)), uri);
    parent.children.add(node);
    return node;
  }

  private removeFile(root: string, id: string): void {
    const project = this.projects.get(root);
    let node = project?.files.get(id)?.node;
    if (project === undefined || node === undefined) return;
    project.files.delete(id);
    while (node.parent?.children.size === 1) node = node.parent;
    removeTest(project, node);
    if (node === project.node) {
      this.controller.items.delete(root);
      this.projects.delete(root);
    }
  }
}

/** `item` and all that is below it. */
export function* descendants(item: vscode.TestItem): Generator<vscode.TestItem> {
  yield item;
  for (const [, child] of item.children) yield* descendants(child);
}

/** A project's node has its root as its id. */
function rootOf(item: vscode.TestItem): string {
  return item.parent === undefined ? item.id : rootOf(item.parent);
}

function removeTest(project: Project, node: vscode.TestItem | undefined): void {
  if (node === undefined) return;
  for (const below of descendants(node)) {
    if (project.tests.get(below.id) === below) project.tests.delete(below.id);
  }
  node.parent?.children.delete(node.id);
}

/** VS Code would draw `$(name)` as an icon. */
function plainLabel(label: string): string {
  return label.replace(/\$\((?=[\w-]+(~\w+)?\))/g, "\\$(");
}

/** A screen reader says this in place of the name, so tags, which are common, stay out of it. */
function describe(test: protocol.TestItem): string | undefined {
  const notes: string[] = [];
  if (test.rows !== undefined) notes.push(vscode.l10n.t("{0} rows", test.rows));
  if (test.ignored === "") notes.push(vscode.l10n.t("ignored"));
  else if (test.ignored !== undefined) notes.push(vscode.l10n.t("ignored: {0}", test.ignored));
  return notes.length === 0 ? undefined : plainLabel(notes.join(" · "));
}
