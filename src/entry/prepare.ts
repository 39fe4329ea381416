import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loadConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import type { Forge, Tracker } from '../domain/hosts.ts';
import { LEARNING_BRANCH } from '../domain/learning.ts';
import { failure, Stop } from '../domain/stop.ts';
import { decode } from '../domain/text.ts';
import type { Tree } from '../domain/tree.ts';
import type { WorkItem } from '../domain/work-item.ts';
import { withLazyFetches } from '../runs/clone.ts';
import { signingWith } from '../runs/commit.ts';
import { branchPatterns } from '../runs/find.ts';
import { Origin } from '../runs/origin.ts';
import { pin } from '../runs/pin.ts';
import { type Git, openRepository } from '../workspace/git.ts';
import { Sandbox } from '../workspace/sandbox.ts';
import type { SecretScanner } from '../workspace/secrets.ts';
import { Trees } from '../workspace/trees.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { Job } from './job.ts';
import { useProxy } from './proxy.ts';
import { tuneRuntime } from './runtime.ts';

const TEXT_LIMIT = 200_000;

const branchesOfRun = (id: string): string[] => [...branchPatterns(id), `${LEARNING_BRANCH}*`];

export interface Repository {
  git: Git;
  forge: Forge;
  origin: Origin | undefined;
  workspace: Workspace;
  config: Config;
  trusted: Tree;
  base: { name: string; commit: string };
}

type AnyJob = Omit<Job, 'coordinator' | 'trigger' | 'tracker'>;

interface Connection extends Pick<Repository, 'git' | 'forge'> {
  /** The host has been asked. */
  defaultBranch: Promise<string>;
}

/** The clone and its host. */
export async function connect(job: AnyJob, scratch: string): Promise<Connection> {
  const opening = openRepository(job.cwd);
  tuneRuntime();
  const [found] = await Promise.all([opening, useProxy()]);
  const forge = await job.forge(found);
  const defaultBranch = forge.defaultBranch();
  defaultBranch.catch(() => {});
  const git = await signingWith(await withLazyFetches(found, forge.remote), job.inputs['signing-key'], scratch);
  return { git, forge, defaultBranch };
}

/** Pins the default and base branches, and reads the config: in CI from the default branch, else from the folder. */
export async function prepareRepository(
  job: AnyJob,
  { git, forge, defaultBranch: asked }: Connection,
  scratch: string,
  triesOwnConfig = false,
): Promise<Repository> {
  const origin = forge.remote && new Origin(git, forge.remote);
  const defaultBranch = await asked;
  const defaultCommit = await pin(git, origin, defaultBranch, job.likelyId ? branchesOfRun(job.likelyId) : []);
  const trees = new Trees(git, scratch);
  const trusted = trees.at(defaultCommit);
  const onDisk = (path: string): Promise<string | undefined> =>
    readFile(join(git.dir, path)).then(decode, () => undefined);
  const config = await loadConfig(job.ci && !triesOwnConfig ? (path) => trusted.read(path) : onDisk, job.inputs);
  const name = config.scm['base-branch'] ?? defaultBranch;
  const base = { name, commit: name === defaultBranch ? defaultCommit : await pin(git, origin, name) };
  const sandbox = new Sandbox(job.inputs.sandbox !== 'off', git.dir, scratch, config.sandbox, trees.at(base.commit));
  return { git, forge, origin, config, trusted, base, workspace: new Workspace(git, trees, sandbox, scratch) };
}

export async function authorise({ trigger }: Job, tracker: Tracker): Promise<void> {
  if (trigger.actor === undefined || (await tracker.may(trigger.actor, 'start'))) return;
  throw new Stop(
    trigger.isComment ? 'skipped' : 'failed',
    `${trigger.actor} may not start dx here.`,
    'Someone with write access has to.',
  );
}

/** The item as the job was asked to work on it, with its branches fetched. */
export async function takeItem(
  { trigger, coordinator }: Job,
  read: WorkItem,
  { origin }: Repository,
): Promise<WorkItem> {
  const item = { ...read, ...trigger.approved };
  if (coordinator?.startsWith('dx-bug-')) item.kind = 'bug';
  if (item.body.length > TEXT_LIMIT) {
    throw failure(
      `${item.reference} has ${item.body.length} characters, and dx takes ${TEXT_LIMIT}.`,
      'Split it, or move long logs into the repository.',
    );
  }
  await origin?.fetchOnce(branchesOfRun(item.id));
  return item;
}

/** A tracker whose every write is scanned. In a dry run it writes nothing. */
export function guarded(tracker: Tracker, scanner: SecretScanner, isDryRun: boolean): Tracker {
  const upsertComment: Tracker['upsertComment'] = async (key, markdown) => {
    if (!isDryRun) await tracker.upsertComment(key, await scanner.redact(markdown));
  };
  return Object.assign(Object.create(tracker) as Tracker, { upsertComment });
}
