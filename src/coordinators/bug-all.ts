import { briefingOf } from '../phases/briefing.ts';
import { verifyAndProve } from '../phases/bugs/prove.ts';
import { forBug, reproduce } from '../phases/bugs/reproduce.ts';
import { triage } from '../phases/bugs/triage.ts';
import { reportTriage } from '../phases/bugs/triage-report.ts';
import type { Context } from '../phases/context.ts';
import { delegateIfAllElsewhere } from '../phases/delegation/index.ts';
import { pauseFor, stopAfter, willRunCode } from '../phases/pause.ts';
import { approveGraph } from '../phases/plan/approval.ts';
import { plan } from '../phases/plan/index.ts';
import { ask } from '../phases/requirements/questions.ts';
import { runSteps } from '../phases/steps/index.ts';
import { type Verified, verify } from '../phases/verify/index.ts';
import { deliver } from './deliver.ts';
import { verifyOnAem } from './optional-phases.ts';

export async function bugAll(context: Context): Promise<void> {
  const { run, options, gates, agents } = context;
  // Only dx-agent-all waits for people's approval.
  const isInteractive = options.isInteractive && run.state.coordinator === 'dx-agent-all';
  if (willRunCode(options)) gates.warmUp(run.claimed(), agents.replying);

  const { ticket, found } = await triage(context);
  await reportTriage(context, found);
  if (found.questions.length > 0) await ask(context, found.questions);
  stopAfter(context, 'requirements');
  if (isInteractive)
    await pauseFor(context, 'requirements', `The triage in ${run.state.specDir} is ready to be read and edited.`);
  await delegateIfAllElsewhere(context);
  const briefing = forBug(await briefingOf(context, ticket));

  const reproduction = willRunCode(options) ? await reproduce(context, briefing, found.isOnPage) : undefined;
  stopAfter(context, 'reproduce');

  await plan(context, briefing);
  await approveGraph({ ...context, options: { ...options, isInteractive } }, briefing);
  stopAfter(context, 'plan');
  if (!reproduction) return;

  run.enter('steps');
  await runSteps(context, briefing, true);
  stopAfter(context, 'steps');

  const verifyAll = async (): Promise<Verified> => verifyOnAem(context, briefing, await verify(context, briefing));
  await deliver(context, briefing, () => verifyAndProve(context, briefing, reproduction, verifyAll));
}
