import * as z from 'zod';
import { judgeWithoutFix } from '../../checks/proof.ts';
import { isTestPath } from '../../checks/weakened-tests.ts';
import type { Meter } from '../../domain/meter.ts';
import { tagged } from '../../domain/text.ts';
import { Leases } from '../../engine/leases.ts';
import { describeStep } from '../../integrations/browser/index.ts';
import { type Briefing, hintsOf, paragraphs } from '../briefing.ts';
import type { Context } from '../context.ts';
import { type Draft, withDraft } from '../steps/draft.ts';
import { play, type Stage, scriptSchema, stageFor } from './in-browser.ts';
import brief from './reproducer.md';
import { type Reproduction, writeVerification } from './verification.ts';

const TASK = 'reproduce';

const BUG_FLOW =
  'This is a bug. If it can be reproduced, a regression test is committed before the fix, and fails until the cause ' +
  'is fixed. So a plan fixes the cause in its first step. That test counts as the test of the fix: the engineer leaves ' +
  'it as it is, and adds others only for what it does not cover.';
const BROWSER_BRIEF = 'Also give the browser steps that show the bug. They are played now, and again after the fix.';
const NO_STAGE = "Set `build.serve`, or add the report's origin to `browser.allowed-origins`.";

const testAttempt = z.object({
  test: z
    .object({
      command: z.string().min(1).describe('runs only this test or its file, building first if it must'),
      symptom: z
        .string()
        .trim()
        .min(3)
        .describe(
          "a few exact words that only the failure prints: the bug's error or wrong value, not the test's name",
        ),
    })
    .optional(),
  whyNone: z.string().optional().describe('only without a test'),
});
const fullAttempt = testAttempt.extend({ browser: scriptSchema.optional() });
type Attempt = z.infer<typeof fullAttempt>;

/** The same words for every agent, so that the reproducer and the engineer share a cached prefix. */
export const forBug = (briefing: Briefing): Briefing => ({
  ...briefing,
  full: { ...briefing.full, text: paragraphs(briefing.full.text, BUG_FLOW) },
});

async function tryOut(context: Context, draft: Draft, attempt: Attempt, stage?: Stage): Promise<Reproduction> {
  const { run, workspace, gates } = context;
  const { checkout } = draft;
  const { test, whyNone = 'No reason was given.', browser } = attempt;
  // Changed code could make anything fail.
  const change = await draft.change();
  const code = (await workspace.trees.entries(change)).map(({ path }) => path).filter((path) => !isTestPath(path));
  if (code.length > 0) await checkout.revert(code, change.from);
  const { tree } = checkout;
  const seen: Reproduction = { proof: { whyNone } };
  if (test) {
    const before = judgeWithoutFix(test, await checkout.run(test.command, gates.timeoutMs, run.signal));
    Object.assign(seen, { test: before.flaw ? undefined : test, proof: { ...test, before } });
  }
  if (stage && browser) {
    const script = { ...browser, ...stage };
    const before = await play(context, checkout, script, 'before');
    seen.script = before.outcome === 'bug' ? script : undefined;
    seen.inBrowser = { steps: browser.steps.map(describeStep), before };
  }
  await checkout.restore(tree);
  return seen;
}

/** What the agent could put right in a second try. */
function complaintsOf({ proof, inBrowser }: Reproduction): string {
  const test = 'before' in proof ? proof.before : undefined;
  const page = inBrowser && 'before' in inBrowser ? inBrowser.before : undefined;
  const seen = page && [page.why, ...page.consoleErrors, ...page.failedRequests].join('\n');
  return paragraphs(
    test?.flaw && `On the unfixed code your test ${test.flaw}:\n${tagged('log', test.log)}`,
    (page?.outcome === 'works' || page?.outcome === 'stuck') &&
      `Your browser steps did not show the bug:\n${tagged('log', seen ?? '')}`,
  );
}

async function showBug(context: Context, briefing: Briefing, draft: Draft, meter: Meter, stage?: Stage) {
  const { agents, gates } = context;
  const agent = agents.start('engineer', draft, briefing.full);
  const attempt = async (request: string): Promise<Reproduction> =>
    tryOut(context, draft, await agent.ask<Attempt>(request, stage ? fullAttempt : testAttempt, meter), stage);
  // A command for one file needs the flags that the project's script passes.
  const script = /"test"\s*:\s*(".*")/.exec((await (await draft.tree()).read('package.json')) ?? '')?.[1];
  const tests = `The project's tests: ${gates.commands.test ?? 'none'}${script ? ` (its test script is ${script})` : ''}`;
  const first = await attempt(paragraphs(tests, brief, stage && BROWSER_BRIEF, hintsOf(context)));
  const complaints = complaintsOf(first);
  return complaints
    ? attempt(`${complaints}\nCorrect that and give your whole result again, or give up on it.`)
    : first;
}

/** Tries to make the bug show before anything is fixed. Failing to is reported, and stops nothing. */
export async function reproduce(context: Context, briefing: Briefing, isOnPage: boolean): Promise<Reproduction> {
  const { run } = context;
  run.enter('reproduce');
  // What showed the bug stays when the report changes: by then the bug may be half fixed.
  const earlier = run.state.tasks[TASK]?.result as Reproduction | undefined;
  if (earlier?.test || earlier?.script) return earlier;
  const stage = isOnPage ? stageFor(context, briefing.lean.text) : undefined;
  const reproduction = await run.task(TASK, [briefing.key, stage], (meter) =>
    withDraft(context, { name: TASK, leases: new Leases(), alone: true }, async (draft) => {
      const seen = await showBug(context, briefing, draft, meter, stage);
      if (isOnPage) seen.inBrowser ??= { whyNone: stage ? 'No steps were found that could show it.' : NO_STAGE };
      if (!seen.test) await draft.checkout.restore((await draft.change()).from);
      await draft.land('Add a test that reproduces the bug');
      return seen;
    }),
  );
  await writeVerification(context, reproduction);
  return reproduction;
}
