import './jitless.ts';
import * as task from 'azure-pipelines-task-lib/task.js';
import { camelCase, parseInputs } from '../config/inputs.ts';
import { asStop, EXIT_CODES, messageOf } from '../domain/stop.ts';
import { oneLine } from '../domain/text.ts';
import { attachSummary } from '../hosts/azure/summary.ts';
import { logText } from '../report/log-text.ts';
import { renderRefusal } from '../report/progress.ts';
import { pipelineHost, pipelineVariable } from './azure-host.ts';
import { runInPipeline } from './azure-job.ts';
import type { Outcome } from './job.ts';
import { outputsOf } from './outcome.ts';
import { runToEnd } from './run-to-end.ts';

const jobToken = task.getEndpointAuthorizationParameter('SYSTEMVSSCONNECTION', 'AccessToken', true);

/** Azure leaves `$(NAME)` as it is when there is no such variable. */
const input = (name: string): string | undefined =>
  task
    .getInput(name)
    ?.trim()
    .replace(/^\$\([\w.-]+\)$/, '') || undefined;

async function work(): Promise<Outcome> {
  const inputs = parseInputs((name) => input(camelCase(name)));
  inputs['anthropic-api-key'] ??= process.env.ANTHROPIC_API_KEY;
  const host = pipelineHost(inputs, jobToken, input('accessToken'));
  for (const secret of host.secrets) task.setSecret(secret);
  return runInPipeline(host);
}

async function attach(summary: string): Promise<void> {
  const place = {
    projectId: pipelineVariable('SYSTEM_TEAMPROJECTID'),
    hub: pipelineVariable('SYSTEM_HOSTTYPE'),
    planId: pipelineVariable('SYSTEM_PLANID'),
    timelineId: pipelineVariable('SYSTEM_TIMELINEID'),
    recordId: pipelineVariable('SYSTEM_TASKINSTANCEID'),
  };
  await attachSummary(
    { collectionUrl: pipelineVariable('SYSTEM_COLLECTIONURI'), token: jobToken ?? '' },
    place,
    summary,
  );
}

const legsOf = (ids: string[]): object => Object.fromEntries(ids.map((id) => [`item_${id}`, { workItemId: id }]));

async function main(): Promise<void> {
  const outcome = await work().catch((error: unknown): Outcome => {
    const { status, message, reason, next } = asStop(error);
    return { status, message, summary: status === 'skipped' ? '' : renderRefusal(status, reason, next) };
  });

  for (const [name, value] of Object.entries(outputsOf(outcome, legsOf)))
    task.setVariable(camelCase(name), value, false, true);

  const message = oneLine(outcome.message).replace(/\b[a-z]+(-[a-z]+)+(?= input| cannot be)/g, camelCase);
  const line = logText(`${outcome.status}: ${message}`);
  if (EXIT_CODES[outcome.status] === 0) {
    console.log(line);
    task.setResult(task.TaskResult.Succeeded, line);
  } else task.setResult(task.TaskResult.Failed, line);

  if (outcome.summary) {
    await attach(outcome.summary).catch((error: unknown) =>
      task.warning(logText(`The summary was not attached: ${oneLine(messageOf(error))}`)),
    );
  }
}

runToEnd(main);
