// The form's prediction of its own edits, against the core. It needs no browser. The runs are
// written by crates/core/tests/form_edits.rs, which must run first.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Outbox } from "../../crates/web/ui/src/state/outbox.ts";
import { type CardRules, overlay, replacedBy } from "../../crates/web/ui/src/state/overlay.ts";
import type { Edit, InterviewProgress } from "../../crates/web/ui/src/wire.generated.ts";

interface Step {
  edit: Edit;
  after: InterviewProgress;
  /** The earlier steps that `Edit::replaces` says this one replaces. */
  replaces: number[];
  /** The earlier steps without which the core gives the same fields. */
  redundant: number[];
}

interface Run {
  seed: number;
  cards: CardRules[];
  start: InterviewProgress;
  steps: Step[];
}

const path = join(process.env.CARGO_TARGET_DIR ?? "target", "tmp/form-edits.json");
const runs: Run[] = JSON.parse(readFileSync(path, "utf8"));

/** What the form predicts. Problems and confirmation phrases are left to the server. */
function predicted({ note, fields }: InterviewProgress): object {
  return { note, fields: fields.map(({ problem: _problem, phrase: _phrase, ...rest }) => rest) };
}

function describe({ seed, steps }: Run, last: number): string {
  const edits = steps.slice(0, last + 1).map(({ edit }) => JSON.stringify(edit));
  return `seed ${seed}, after:\n${edits.join("\n")}`;
}

function assertShows(shown: InterviewProgress, run: Run, at: number): void {
  const expected = run.steps[at]?.after ?? run.start;
  assert.deepEqual(
    { run: describe(run, at), ...predicted(shown) },
    { run: describe(run, at), ...predicted(expected) },
  );
}

/** Queues a run's edits as the form does while the server is away, and yields after each. */
function* queueing(run: Run): Generator<[outbox: Outbox, at: number, step: Step]> {
  const { start, cards, steps } = run;
  const outbox = new Outbox("id", () => [start, cards]);
  for (const [at, step] of steps.entries()) {
    const shown = overlay(start, cards, outbox.edits.value);
    outbox.add(step.edit, replacedBy(step.edit, shown, cards));
    yield [outbox, at, step];
  }
}

test("the runs hold every edit that the form predicts", () => {
  const kinds = new Set(runs.flatMap(({ steps }) => steps.map(({ edit }) => edit.edit)));
  assert.equal(
    [...kinds].sort().join(),
    "clarify,comment,detach,endUpload,fill,note,select,startUpload,touch,type,typePath,typePrompt,undecide",
  );
});

test("an unconfirmed edit shows what the core will make of it", () => {
  for (const run of runs) {
    let stored = run.start;
    for (const [at, { edit, after }] of run.steps.entries()) {
      assertShows(overlay(stored, run.cards, [edit]), run, at);
      stored = after;
    }
  }
});

test("a queue of edits shows what the core will make of them all", () => {
  for (const run of runs) {
    for (const [outbox, at] of queueing(run))
      assertShows(overlay(run.start, run.cards, outbox.edits.value), run, at);
  }
});

test("the outbox drops every edit that the core replaces, and none that matters", () => {
  for (const run of runs) {
    let before: number[] = [];
    for (const [outbox, at, { replaces, redundant }] of queueing(run)) {
      const queued = outbox.edits.value.map((edit) =>
        run.steps.findIndex((it) => it.edit === edit),
      );
      const keptNeedlessly = replaces.filter((step) => queued.includes(step));
      const lost = before.filter((step) => !queued.includes(step) && !redundant.includes(step));
      assert.deepEqual(
        { run: describe(run, at), keptNeedlessly, lost },
        { run: describe(run, at), keptNeedlessly: [], lost: [] },
      );
      before = queued;
    }
  }
});

test("after an outage in which nothing else changed, the queue still shows the same", () => {
  for (const run of runs) {
    for (const [outbox, at] of queueing(run)) {
      if (at < run.steps.length - 1) continue;
      outbox.rebase();
      assertShows(overlay(run.start, run.cards, outbox.edits.value), run, at);
    }
  }
});
