import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serviceSecrets } from '../config/credentials.ts';
import type { Log } from '../domain/console.ts';
import type { Tracker } from '../domain/hosts.ts';
import { asStop } from '../domain/stop.ts';
import { PROGRESS_KEY, renderRefusal } from '../report/progress.ts';
import { Grace } from '../runs/grace.ts';
import { stopAtTimeLimit } from '../runs/time-limit.ts';
import { SecretScanner } from '../workspace/secrets.ts';
import type { Job, Outcome } from './job.ts';
import { authorise, connect, guarded, prepareRepository, takeItem } from './prepare.ts';
import type { Means } from './start-run.ts';

/** `authorised` is called once the job's actor is known to be allowed, from when a failure is worth a comment. */
async function start(
  job: Job,
  scratch: string,
  means: Means,
  authorised: (tracker: Tracker) => void,
): Promise<Outcome> {
  const connection = await connect(job, scratch);
  const preparing = prepareRepository(job, connection, scratch);
  if (job.readRequest) Object.assign(job, await job.readRequest(await preparing));
  const configured = preparing.then(({ config }) => config);
  const tracking = job
    .tracker(connection.forge, configured)
    .then((own) => guarded(own, means.scanner, job.inputs['dry-run'] ?? false));
  const fetching = tracking.then(async (tracker) => takeItem(job, await tracker.fetch(), await preparing));
  const authorising = tracking.then((tracker) => authorise(job, tracker));
  // Their failures are reported in the order in which they are awaited.
  void Promise.allSettled([configured, fetching, authorising]);
  // Git fetches as soon as the branch is known. That is the time to load what the claim needs.
  await connection.defaultBranch;
  const [repository, { isQuietJob, startRun }] = await Promise.all([
    preparing,
    import('./start-run.ts'),
    means.scanner.preload(),
    job.preload?.(),
  ]);
  await authorising;
  const tracker = await tracking;
  if (!isQuietJob(job)) authorised(tracker);
  return startRun(job, { repository, tracker, fetching }, means);
}

/** Runs a job to its end. It never rejects: whatever goes wrong is in the outcome. */
export async function runJob(job: Job): Promise<Outcome> {
  const scanner = new SecretScanner([...job.secrets, ...serviceSecrets(process.env)]);
  const log: Log = { info: (text) => job.log.info(scanner.mask(text)) };
  const stopper = new AbortController();
  const grace = new Grace(stopper);
  process.on('SIGINT', grace.begin).on('SIGTERM', grace.begin);
  stopAtTimeLimit(job.inputs['max-minutes'], stopper);
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'dx-')));
  let tracker: Tracker | undefined;
  try {
    const authorised = (allowed: Tracker): void => {
      tracker = allowed;
    };
    return await grace.within('job', start(job, scratch, { scanner, stopper, grace, log }, authorised));
  } catch (error) {
    const { status, reason, next, message } = asStop(error);
    const summary = await scanner.redact(renderRefusal(status, reason, next));
    if (job.ci && status === 'failed') await tracker?.upsertComment(PROGRESS_KEY, summary).catch(() => {});
    return { status, message: await scanner.redact(message), summary };
  } finally {
    await rm(scratch, { recursive: true, force: true }).catch(() => {});
    process.off('SIGINT', grace.begin).off('SIGTERM', grace.begin);
  }
}
