// The debug adapter under Microsoft's test client, with all that it sends checked against DAP's schema.
// DAP_SCHEMA names debugProtocol.json, and PROVA_LSP the server.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import type { DebugProtocol } from "@vscode/debugprotocol";
import Ajv from "ajv-draft-04";

const root = path.resolve("../test-project");
const source = { path: path.join(root, "carrinho.pulso") };
const thread = { threadId: 1 };

const schema = new Ajv({ strict: false, validateFormats: false }).addSchema(
  JSON.parse(fs.readFileSync(process.env.DAP_SCHEMA ?? "", "utf8")) as object,
  "dap",
);

type Message = Partial<DebugProtocol.Event & DebugProtocol.Response>;

/** The schema's name for a message. */
function definition({ event, command = "", success }: Message): string {
  if (event === "provaTestEvents") return "Event";
  if (success === false) return "ErrorResponse";
  const name = event === undefined ? `${command}Response` : `${event}Event`;
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** Runs `use` on an adapter, and gives the kinds of message that were checked. */
async function session(use: (client: DebugClient) => Promise<void>): Promise<Set<string>> {
  const client = new DebugClient(process.env.PROVA_LSP ?? "prova-lsp", "--dap", "prova");
  client.defaultTimeout = 60_000;
  const messages: Message[] = [];
  // The client has no public way to see every message.
  const internals = client as unknown as { dispatch: (body: string) => void };
  const dispatch = internals.dispatch.bind(client);
  internals.dispatch = (body): void => {
    messages.push(JSON.parse(body) as Message);
    dispatch(body);
  };
  await client.start();
  try {
    await use(client);
  } finally {
    await client.stop();
  }
  for (const message of messages) {
    const isValid = schema.validate(`dap#/definitions/${definition(message)}`, message);
    assert.ok(isValid, `${schema.errorsText()} in ${JSON.stringify(message)}`);
  }
  return new Set(messages.map(definition));
}

async function move(
  client: DebugClient,
  request: string,
  reason: string,
  line: number,
): Promise<void> {
  await Promise.all([
    client.assertStoppedLocation(reason, { ...source, line }),
    client.send(request, thread),
  ]);
}

void test("a tour of a failing case", async () => {
  const checked = await session(async (client) => {
    const include = ["carrinho.pulso::aplica o desconto"];
    await client.hitBreakpoint({ root, include }, { ...source, line: 2 });
    await client.threadsRequest();
    const frameId = (await client.stackTraceRequest(thread)).body.stackFrames[0]?.id ?? 0;
    const { variablesReference = 0 } =
      (await client.scopesRequest({ frameId })).body.scopes[0] ?? {};
    const { variables } = (await client.variablesRequest({ variablesReference })).body;
    assert.deepEqual(
      variables.map((it) => it.value),
      ["[10, 20]", "5"],
    );
    await client.setVariableRequest({ variablesReference, name: "desconto", value: "6" });
    const watched = await client.evaluateRequest({ frameId, expression: "precos + [desconto]" });
    assert.equal(watched.body.result, "[10, 20, 6]");
    await assert.rejects(client.evaluateRequest({ frameId, expression: "preco" }), /precos/);

    await move(client, "stepOut", "step", 11);
    await move(client, "next", "exception", 11);
    assert.match((await client.exceptionInfoRequest(thread)).body.description ?? "", /36/);
    await move(client, "stepBack", "step", 10);
    await move(client, "reverseContinue", "entry", 10);
    await move(client, "stepIn", "step", 11);
    const breakpoints = [{ line: 2, logMessage: "{desconto}" }, { line: 99 }];
    await client.setBreakpointsRequest({ source, breakpoints });
    await client.setExceptionBreakpointsRequest({ filters: [] });
    await Promise.all([
      client.assertOutput("console", "5\n"),
      client.waitForEvent("terminated"),
      client.continueRequest(thread),
    ]);
  });
  for (const kind of ["OutputEvent", "ExitedEvent", "ErrorResponse"]) assert.ok(checked.has(kind));
});

void test("an unsaved program that moves a breakpoint and is paused", async () => {
  const checked = await session(async (client) => {
    await client.initializeRequest();
    await client.setBreakpointsRequest({ source, breakpoints: [{ line: 6 }] });
    const overlays = { [source.path]: "funcao principal() {\n  enquanto verdadeiro {}\n}" };
    await client.send("launch", { program: source.path, overlays });
    await client.configurationDoneRequest();
    await move(client, "pause", "pause", 2);
    await Promise.all([client.waitForEvent("terminated"), client.terminateRequest()]);
  });
  assert.ok(checked.has("BreakpointEvent"));
});
