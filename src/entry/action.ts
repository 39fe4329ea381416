import './jitless.ts';
import { readFileSync } from 'node:fs';
import { parseInputs } from '../config/inputs.ts';
import { errandFor } from '../domain/errands.ts';
import { asStop, EXIT_CODES } from '../domain/stop.ts';
import { isFeedback, readEvent } from './github-event.ts';
import type { Outcome } from './job.ts';
import { runToEnd } from './run-to-end.ts';

const { env } = process;

async function act(): Promise<Outcome> {
  // As `core.getInput` does. The toolkit is loaded only once the event is known to be ours, or to report.
  const inputs = parseInputs((name) => env[`INPUT_${name.toUpperCase()}`]);
  const errand = errandFor(inputs.coordinator);
  const namesItem = errand === 'dx-pickup' && isFeedback(env.GITHUB_EVENT_NAME ?? '');
  if (errand && !namesItem) return (await import('./action-job.ts')).runActionErrand(errand, inputs);
  const payload: unknown = env.GITHUB_EVENT_PATH ? JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, 'utf8')) : {};
  const request = readEvent(env.GITHUB_EVENT_NAME ?? '', payload, env.GITHUB_ACTOR ?? '', inputs);
  const { runAction } = await import('./action-job.ts');
  return runAction(request, inputs);
}

async function main(): Promise<void> {
  const outcome = await act().catch((error: unknown): Outcome => {
    const { status, message } = asStop(error);
    return { status, message, summary: '' };
  });
  const { report } = await import('./action-report.ts');
  await report(outcome);
  process.exitCode = EXIT_CODES[outcome.status];
}

runToEnd(main);
