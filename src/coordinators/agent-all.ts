import type { Context } from '../phases/context.ts';
import { delegateIfAllElsewhere } from '../phases/delegation/index.ts';
import { pauseFor, stopAfter, willRunCode } from '../phases/pause.ts';
import { requirements, rereadRequirements } from '../phases/requirements/index.ts';

export async function agentAll(context: Context): Promise<void> {
  const { run, options, gates, agents } = context;
  if (willRunCode(options)) gates.warmUp(run.claimed(), agents.replying);

  let briefing = await requirements(context);
  stopAfter(context, 'requirements');
  if (options.isInteractive) {
    await pauseFor(
      context,
      'requirements',
      `The requirements in ${run.state.specDir} are ready to be read and edited.`,
    );
    briefing = await rereadRequirements(context);
  }

  await delegateIfAllElsewhere(context);

  const { figma, plan, approveGraph, runSteps, verify, verifyOnAem, deliver } = await import('./later-phases.ts');
  briefing = await figma(context, briefing);
  await plan(context, briefing);
  await approveGraph(context, briefing);
  stopAfter(context, 'plan');

  run.enter('steps');
  await runSteps(context, briefing, true);
  stopAfter(context, 'steps');

  await deliver(context, briefing, async () => verifyOnAem(context, briefing, await verify(context, briefing)));
}
