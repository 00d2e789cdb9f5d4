// Checks what prova-lsp said in its tests against the types of vscode-languageserver-protocol.
//
// Each message becomes a typed literal, so the compiler finds a field that is unknown, missing or
// of the wrong type. The argument is the folder that the tests filled (PROVA_TRANSCRIPTS).

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import * as lsp from "vscode-languageserver-protocol";

interface Message {
  method: string;
  params?: unknown;
  result?: unknown;
}

const PREAMBLE = `import * as lsp from "vscode-languageserver-protocol";
type Result<T> = T extends lsp.ProtocolRequestType<any, infer R, any, any, any> ? R
  : T extends lsp.ProtocolRequestType0<infer R, any, any, any> ? R : never;
type Params<T> = T extends lsp.ProtocolRequestType<infer P, any, any, any, any> ? P
  : T extends lsp.ProtocolNotificationType<infer P, any> ? P : never;`;

/** The name that the package exports each method under. */
function declaredMethods(): Map<string, string> {
  const methods = new Map<string, string>();
  for (const [name, value] of Object.entries(lsp) as [string, { type?: { method?: string } }?][]) {
    if (value?.type?.method !== undefined) {
      methods.set(value.type.method, name);
    }
  }
  return methods;
}

function typeOf(message: Message, methods: Map<string, string>): string | undefined {
  if (message.method === "$/progress") {
    const values = ["Begin", "Report", "End"].map((step) => `lsp.WorkDoneProgress${step}`);
    return `{ token: lsp.ProgressToken; value: ${values.join(" | ")} }`;
  }
  const name = methods.get(message.method);
  if (name === undefined && !message.method.startsWith("prova/")) {
    throw new Error(`${message.method} is no method of LSP`);
  }
  return name && `${"result" in message ? "Result" : "Params"}<typeof lsp.${name}.type>`;
}

const folder = process.argv[2] ?? ".";
const methods = declaredMethods();
const literals = new Set<string>();
const seen = new Set<string>();
for (const name of readdirSync(folder)) {
  for (const message of JSON.parse(readFileSync(join(folder, name), "utf8")) as Message[]) {
    const type = typeOf(message, methods);
    const value = message.result ?? message.params ?? null;
    if (type !== undefined && value !== null) {
      literals.add(`(${JSON.stringify(value)}) satisfies ${type}; // ${message.method}`);
      seen.add(message.method);
    }
  }
}

const path = join("out", "messages.ts");
writeFileSync(path, [PREAMBLE, ...literals].join("\n"));
const options = { strict: true, noEmit: true, skipLibCheck: true, module: ts.ModuleKind.Node16 };
const errors = ts.getPreEmitDiagnostics(ts.createProgram([path], options));
console.log(ts.formatDiagnostics(errors, ts.createCompilerHost(options)).slice(0, 20_000));
console.log(`${literals.size} messages of ${seen.size} methods, ${errors.length} errors`);
process.exitCode = errors.length > 0 || literals.size === 0 ? 1 : 0;
