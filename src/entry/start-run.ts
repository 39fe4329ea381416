import { Agents } from '../agents/agents.ts';
import { requireModel } from '../agents/find-model.ts';
import { loadRoster } from '../agents/roster.ts';
import { commandsOf } from '../checks/gates.ts';
import { asksNothing, wishesOf } from '../config/graph-inputs.ts';
import { FLOWS } from '../coordinators/index.ts';
import type { Log } from '../domain/console.ts';
import { parseHandOff } from '../domain/delegation.ts';
import type { Tracker } from '../domain/hosts.ts';
import type { WorkItem } from '../domain/work-item.ts';
import { loadRules } from '../knowledge/rules.ts';
import { willRunCode } from '../phases/pause.ts';
import { checkWishes } from '../phases/wishes.ts';
import { localJobId } from '../runs/claim.ts';
import { requireWholeCheckout } from '../runs/clone.ts';
import type { Grace } from '../runs/grace.ts';
import { openInFolder, openOnBranch } from '../runs/open.ts';
import type { SecretScanner } from '../workspace/secrets.ts';
import { rosterOnDisk } from './folder-roster.ts';
import type { Job, Outcome } from './job.ts';
import { keepAwake } from './keep-awake.ts';
import type { Repository } from './prepare.ts';
import { supervise } from './supervise.ts';

/** What a job has, whatever it is asked to do. */
export interface Means {
  scanner: SecretScanner;
  stopper: AbortController;
  grace: Grace;
  log: Log;
}

interface Admitted {
  repository: Repository;
  tracker: Tracker;
  fetching: Promise<WorkItem>;
}

export const isQuietJob = ({ coordinator }: Job): boolean => Boolean(coordinator && FLOWS[coordinator].isQuiet);

/** Everything that can be refused is checked before the run is claimed, and so before any money is spent. */
export async function startRun(
  job: Job,
  { repository, tracker, fetching }: Admitted,
  { scanner, stopper, grace, log }: Means,
): Promise<Outcome> {
  const { inputs, ci, prompter } = job;
  const { forge, config, workspace, trusted, base } = repository;
  const { signal } = stopper;
  const isDryRun = inputs['dry-run'] ?? false;
  const model = job.model ?? (await requireModel(config.models, inputs['anthropic-api-key'], log));
  const runsCode =
    willRunCode({ isDryRun, until: inputs.until }) && (!job.coordinator || FLOWS[job.coordinator].runsCode);
  const checking = runsCode ? workspace.sandbox.probe(signal) : Promise.resolve();
  checking.catch(() => {});
  const [item, rules, roster, commands] = await Promise.all([
    fetching,
    loadRules(trusted),
    loadRoster(ci ? trusted : rosterOnDisk(workspace.root)),
    commandsOf(config.build, workspace.trees.at(base.commit), workspace.root),
    runsCode && requireWholeCheckout(repository.git, Boolean(ci)),
    // Nobody is asked anything for a run that cannot start.
    prompter && checking,
  ]);
  const agents = new Agents({ model, models: config.models, rules, roster, signal });
  const wishes = wishesOf(inputs, !job.coordinator);
  const saveChoice =
    prompter && wishes.loops
      ? await (await import('./loop-choice.ts')).chooseBreakCondition(wishes, config, {
          reconfigure: inputs.reconfigure,
          root: workspace.root,
          prompter,
          log,
        })
      : undefined;
  checkWishes(inputs, roster, config, commands);
  const commits =
    !isDryRun &&
    !isQuietJob(job) &&
    (config.preferences['auto-commit'] ??
      (await prompter?.confirm('Commit the work to a branch, and push it?')) ??
      true);
  signal.throwIfAborted();

  const opened = await (commits ? openOnBranch : openInFolder)({
    ...repository,
    // The title goes into the names of the branch and the folder.
    item: { ...item, title: await scanner.redact(item.title) },
    scanner,
    coordinator: job.coordinator,
    mustResume: inputs.resume,
    job: { id: ci?.jobId ?? localJobId(), url: ci?.url, isCi: Boolean(ci) },
    checking,
    onPushFailure: (error) => stopper.abort(error),
  });
  if (!ci && (wishes.steering.isOvernight || opened.state.steering.isOvernight)) keepAwake(log);
  await job.watch?.(opened.state, repository.git, scanner);
  const options = {
    // A run that is waiting for a person goes on waiting, wherever the next job starts.
    isInteractive:
      (inputs.mode
        ? inputs.mode === 'interactive'
        : Boolean(prompter) || ['requirements', 'graph'].includes(opened.state.waitingFor ?? '')) &&
      !asksNothing(inputs) &&
      !isDryRun,
    wishes,
    isDryRun,
    commits,
    until: inputs.until,
    approvedAt: job.trigger.at ?? new Date().toISOString(),
    // Once the pull request is open, only a label or a dispatch makes dx read the item's text again.
    isContinuation: job.trigger.isContinuation || (!job.coordinator && Boolean(opened.state.pullRequest)),
    unpushable: ci?.unpushable ?? [],
    isPipeline: Boolean(ci) || /^(true|1)$/i.test(process.env.DX_PIPELINE_MODE ?? ''),
    handOff: inputs['hand-off'] ? parseHandOff(inputs['hand-off']) : undefined,
  };
  const restartFrom = inputs.force && job.coordinator ? base.commit : undefined;
  const parts = { config, options, item, tracker, forge, workspace, trusted, scanner, agents, log, prompter };
  return supervise(opened, parts, {
    commands,
    stopper,
    grace,
    retry: inputs.retry,
    again: ci?.again,
    restartFrom,
  }).finally(saveChoice);
}
