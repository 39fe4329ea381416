import { failure } from '../domain/stop.ts';
import type { Git } from '../workspace/git.ts';
import { FETCHED, type Origin } from './origin.ts';

/** Fetches a branch, with others in the same trip, and resolves to the commit that the whole job then uses. */
export async function pin(
  git: Git,
  origin: Origin | undefined,
  branch: string,
  others: string[] = [],
): Promise<string> {
  await origin?.fetchOnce([branch, ...others]);
  const commit = await git.objects.info(`${origin ? FETCHED : 'refs/heads'}/${branch}^{commit}`);
  if (commit) return commit.oid;
  throw failure(`The branch ${branch} has no commit.`, 'Make a first commit, or correct scm.base-branch.');
}
