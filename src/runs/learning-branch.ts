import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { appendToJournal, JOURNALS, journalPath, LEARNING_BRANCH, type Learning } from '../domain/learning.ts';
import { failure } from '../domain/stop.ts';
import type { Git } from '../workspace/git.ts';
import { GitTree } from '../workspace/git-tree.ts';
import { commitObject, identityOf } from './commit.ts';
import { FETCHED, type Origin } from './origin.ts';

/** Each race has a winner, so this many jobs can write at the same moment. */
const MOST_RACES = 60;

/** A commit on no branch. A file without text is deleted. */
export async function commitFiles(
  git: Git,
  parent: string | undefined,
  files: [path: string, text: string | undefined][],
  message: string,
): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'dx-index-'));
  try {
    const index = git.with({ GIT_INDEX_FILE: join(folder, 'index') });
    if (parent) await index.run(['read-tree', parent]);
    for (const [path, text] of files) {
      const blob = text && (await git.run(['hash-object', '-w', '--stdin'], text));
      await index.run([
        'update-index',
        ...(blob ? ['--add', '--cacheinfo', '100644', blob] : ['--force-remove']),
        path,
      ]);
    }
    const [identity, tree] = await Promise.all([identityOf(git), index.run(['write-tree'])]);
    return await commitObject(git, { identity, message, tree, parents: parent ? [parent] : [] });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The `*` lets the fetch succeed while there is no such branch. */
export const fetchLearning = async (origin: Origin | undefined): Promise<void> =>
  origin?.fetch([`${LEARNING_BRANCH}*`]);

/** Adds records to the learning branch. A job that loses a race adds its records to the winner's commit. */
export async function saveLearning(git: Git, origin: Origin | undefined, records: Partial<Learning>): Promise<void> {
  const ref = `${origin ? FETCHED : 'refs/heads'}/${LEARNING_BRANCH}`;
  const journals = JOURNALS.filter((name) => records[name]?.length);
  if (journals.length === 0) return;
  for (let race = 0; race < MOST_RACES; race++) {
    const tip = (await git.objects.info(ref))?.oid;
    const files = journals.map(async (name): Promise<[string, string]> => {
      const text = tip && (await new GitTree(git, tip).read(journalPath(name)));
      return [journalPath(name), appendToJournal(name, text ?? '', records[name] ?? [])];
    });
    const commit = await commitFiles(git, tip, await Promise.all(files), `Record ${journals.join(', ')}\n`);
    if (!origin || (await origin.push(commit, LEARNING_BRANCH))) {
      if ((await git.ask(['update-ref', ref, commit, tip ?? ''])) !== undefined || origin) return;
    }
    await sleep(Math.random() * Math.min(race * 300, 3000));
    await fetchLearning(origin);
  }
  throw failure(`${LEARNING_BRANCH} keeps moving.`, 'Run fewer jobs at once.');
}
