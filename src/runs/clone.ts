import type { Remote } from '../domain/hosts.ts';
import { failure } from '../domain/stop.ts';
import type { Git } from '../workspace/git.ts';
import { configOf, isTurnedOn } from '../workspace/git-config.ts';

/** A partial clone fetches missing files whenever git needs them, under the address that it was cloned from. */
export async function withLazyFetches(git: Git, remote: Remote | undefined): Promise<Git> {
  const isPartial = [...(await configOf(git)).keys()].some((key) => /^remote\..*\.promisor$/.test(key));
  if (!remote?.authorization || !isPartial) return git;
  const url = remote.url.replace(/\.git$/, '');
  return git.authorizedFor({ ...remote, url }).authorizedFor({ ...remote, url: `${url}.git` });
}

/** Checks that see only some of the files prove nothing. A runner's checkout is filled in; a person's is theirs. */
export async function requireWholeCheckout(git: Git, isCi: boolean): Promise<void> {
  if (!(await isTurnedOn(git, 'core.sparseCheckout'))) return;
  if (isCi) return void (await git.run(['sparse-checkout', 'disable']));
  throw failure(
    'This is a sparse checkout, and the checks need every file.',
    'Run `git sparse-checkout disable`, or run dx in another clone.',
  );
}
