// The events of a run that the window has yet to show.
//
// It takes them far more slowly than the server gives them, so cases that passed wait for all the
// others: a failure shows at once, however many cases came before it.

import type { TestEvent } from "./protocol";

export type CaseEvent = Extract<TestEvent, { id: string }>;

export class Backlog {
  private readonly urgent = new Queue();
  private readonly passes = new Queue();

  add(events: TestEvent[]): void {
    const outcomes = new Map(
      events.flatMap((it) => (it.type === "CaseFinished" ? [[it.id, it.outcome]] : [])),
    );
    for (const event of events) {
      if (!("id" in event)) continue;
      const outcome = outcomes.get(event.id);
      // Most cases start and end within one batch, and each event is a message to the window.
      if (event.type === "CaseStarted" && outcome !== undefined) continue;
      (outcome === "passed" ? this.passes : this.urgent).push(event);
    }
  }

  /** The next to show. Those of one case keep their order. */
  take(): CaseEvent | undefined {
    return this.urgent.take() ?? this.passes.take();
  }
}

/** `Array.shift` takes time in the length of a long array. */
class Queue {
  private incoming: CaseEvent[] = [];
  private outgoing: CaseEvent[] = [];

  push(event: CaseEvent): void {
    this.incoming.push(event);
  }

  take(): CaseEvent | undefined {
    if (this.outgoing.length === 0) [this.outgoing, this.incoming] = [this.incoming.reverse(), []];
    return this.outgoing.pop();
  }
}
