import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serviceSecrets } from '../config/credentials.ts';
import type { Log } from '../domain/console.ts';
import type { ErrandName } from '../domain/errands.ts';
import { asStop } from '../domain/stop.ts';
import { renderRefusal } from '../report/progress.ts';
import { SecretScanner } from '../workspace/secrets.ts';
import type { Host } from './host.ts';
import type { Outcome } from './job.ts';
import { connect, prepareRepository, type Repository } from './prepare.ts';

/** What a coordinator without a run works with. */
export interface Errand extends Repository, Pick<Host, 'inputs' | 'services' | 'ci'> {
  scanner: SecretScanner;
  log: Log;
}

const FLOWS: Record<ErrandName, () => Promise<(errand: Errand) => Promise<Outcome>>> = {
  'dx-doctor': async () => (await import('./errand-doctor.ts')).doctor,
  'dx-bug-select': async () => (await import('./errand-bugs.ts')).selectBugs,
  'dx-bug-digest': async () => (await import('./errand-bugs.ts')).digestBugs,
  'dx-delegate': async () => (await import('./errand-delegate.ts')).delegate,
  'dx-pickup': async () => (await import('./errand-pickup.ts')).pickUp,
};

/** It never rejects: whatever goes wrong is in the outcome. */
export async function runErrand(name: ErrandName, host: Host): Promise<Outcome> {
  const scanner = new SecretScanner([...host.secrets, ...serviceSecrets(process.env)]);
  const log: Log = { info: (text) => host.log.info(scanner.mask(text)) };
  const scratch = await mkdtemp(join(tmpdir(), 'dx-'));
  let outcome: Outcome;
  try {
    const [flow, repository] = await Promise.all([
      FLOWS[name](),
      connect(host, scratch).then((connection) => prepareRepository(host, connection, scratch, name === 'dx-doctor')),
    ]);
    outcome = await flow({ ...host, ...repository, scanner, log });
  } catch (error) {
    const { status, reason, next, message } = asStop(error);
    outcome = { status, message, summary: renderRefusal(status, reason, next) };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  return { ...outcome, message: await scanner.redact(outcome.message), summary: await scanner.redact(outcome.summary) };
}
