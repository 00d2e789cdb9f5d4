import assert from "node:assert/strict";
import { test } from "node:test";
import { Backlog } from "../src/backlog";
import type { CaseFinished, TestEvent } from "../src/protocol";

function wholeCase(id: string, outcome: CaseFinished["outcome"]): TestEvent[] {
  return [
    { type: "CaseStarted", id },
    { type: "Stdout", id, text: "" },
    { type: "CaseFinished", id, outcome, durationUs: 0 },
  ];
}

void test("a failure overtakes the passes, and each case keeps its order", () => {
  const backlog = new Backlog();
  const slow = wholeCase("slow", "passed");
  backlog.add([...wholeCase("quick", "passed"), ...slow.slice(0, 2)]);
  backlog.add([...slow.slice(2), ...wholeCase("wrong", "failed")]);
  const shown = [];
  for (let event; (event = backlog.take());) shown.push(`${event.id} ${event.type}`);
  assert.deepEqual(shown, [
    ...["slow CaseStarted", "slow Stdout", "wrong Stdout", "wrong CaseFinished"],
    ...["quick Stdout", "quick CaseFinished", "slow CaseFinished"],
  ]);
});
