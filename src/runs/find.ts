import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Forge } from '../domain/hosts.ts';
import { SPECS_DIR } from '../domain/paths.ts';
import { parseRunState, STATE_FILE } from '../domain/run-state.ts';
import { failure } from '../domain/stop.ts';
import { decode, slugOf } from '../domain/text.ts';
import type { WorkItem } from '../domain/work-item.ts';
import type { Git } from '../workspace/git.ts';
import { FETCHED } from './origin.ts';

const KINDS = ['feature', 'bugfix'];

export const branchPatterns = (id: string): string[] => KINDS.map((kind) => `${kind}/${id}-*`);

/** `<id>-<slug>`. A title without Latin letters has no slug, and an id made from the title needs none. */
export function nameOf(item: WorkItem): string {
  const slug = slugOf(item.title);
  return `${item.id}-${slug && !item.id.startsWith(slug) ? slug : item.kind === 'bug' ? 'bug' : 'task'}`;
}

/** Ids may contain hyphens, so a folder's state says whose it is. One without a state was written by a person. */
function isFolderOf(id: string, folder: string, state: string | undefined): boolean {
  const name = basename(folder);
  if (name !== id && !name.startsWith(`${id}-`)) return false;
  return state === undefined || parseRunState(state, `${folder}/${STATE_FILE}`).item.id === id;
}

export interface SpecAt {
  specDir: string;
  state: string | undefined;
  /** The last commit that had the folder, if a later one has removed it. */
  lastIn?: string;
}

export async function specIn(git: Git, commit: string, id: string): Promise<SpecAt | undefined> {
  const { objects } = git;
  for (const { name, oid } of await objects.foldersIn(`${commit}:${SPECS_DIR}`)) {
    const specDir = `${SPECS_DIR}/${name}`;
    if (!isFolderOf(id, specDir, undefined)) continue;
    const file = await objects.info(`${oid}:${STATE_FILE}`);
    const state = file?.type === 'blob' ? decode(await objects.read(file.oid)) : undefined;
    if (isFolderOf(id, specDir, state)) return { specDir, state };
  }
  return undefined;
}

async function removedSpecIn(git: Git, base: string, tip: string, id: string): Promise<SpecAt | undefined> {
  const stateFile = `${SPECS_DIR}/${id}-*/${STATE_FILE}`;
  const args = ['log', '-1', '--full-history', '--diff-filter=D', '--format=%P', `${base}..${tip}`, '--', stateFile];
  const lastIn = await git.ask(args);
  const spec = lastIn ? await specIn(git, lastIn, id) : undefined;
  return spec && { ...spec, lastIn };
}

export function specOnDisk(root: string, id: string): string | undefined {
  const specs = join(root, SPECS_DIR);
  return (existsSync(specs) ? readdirSync(specs, { withFileTypes: true }) : [])
    .filter((entry) => !entry.isFile())
    .map(({ name }) => `${SPECS_DIR}/${name}`)
    .filter((folder) => isFolderOf(id, folder, undefined))
    .find((folder) => {
      const file = join(root, folder, STATE_FILE);
      return isFolderOf(id, folder, existsSync(file) ? decode(readFileSync(file)) : undefined);
    });
}

export interface FoundRun extends SpecAt {
  branch: string;
  tip: string;
}

interface Search {
  git: Git;
  forge: Forge;
  item: WorkItem;
  base: string;
  /** A CI runner's local branches are leftovers. A person's may hold commits that were never pushed. */
  includeLocal: boolean;
}

type Tips = { local?: string; remote?: string };

async function branchesOf({ git, item, includeLocal }: Search): Promise<Map<string, Tips>> {
  const prefixes = includeLocal ? [FETCHED, 'refs/heads'] : [FETCHED];
  const patterns = prefixes.flatMap((prefix) => branchPatterns(item.id).map((pattern) => `${prefix}/${pattern}`));
  const refs = await git.run([
    'for-each-ref',
    '--sort=-committerdate',
    '--format=%(objectname) %(refname)',
    ...patterns,
  ]);
  const branches = new Map<string, Tips>();
  for (const [commit = '', ref = ''] of refs
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' '))) {
    const isRemote = ref.startsWith(FETCHED);
    const branch = ref.slice((isRemote ? FETCHED : 'refs/heads').length + 1);
    branches.set(branch, { ...branches.get(branch), [isRemote ? 'remote' : 'local']: commit });
  }
  return branches;
}

async function newerOf(git: Git, branch: string, { local, remote }: Tips): Promise<string> {
  if (!local || !remote) return (local ?? remote) as string;
  const common = await git.ask(['merge-base', local, remote]);
  if (common === local || common === remote) return common === local ? remote : local;
  throw failure(`Your ${branch} and the remote's have diverged.`, 'Merge them, or delete yours, and run dx again.');
}

/** Some versions of git would move the branch from under the other worktree's feet. */
async function requireFree(git: Git, branch: string): Promise<void> {
  const holder = await git.run(['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`]);
  if (holder && holder !== git.dir) throw failure(`${branch} is checked out in ${holder}.`, 'Run dx there.');
}

/** The item's unfinished run, or else a free branch name for a new one. */
export async function findRun(search: Search): Promise<FoundRun | { branch: string }> {
  const { git, forge, item, base } = search;
  const branches = await branchesOf(search);
  for (const [branch, tips] of branches) {
    const pullRequest = await forge.findPullRequest(branch);
    if (pullRequest && pullRequest.state !== 'open') continue;
    const tip = await newerOf(git, branch, tips);
    const spec = (await specIn(git, tip, item.id)) ?? (pullRequest && (await removedSpecIn(git, base, tip, item.id)));
    const isMerged = (await git.ask(['merge-base', '--is-ancestor', tip, base])) !== undefined;
    if (!spec || isMerged) continue;
    if (tips.local) await requireFree(git, branch);
    return { ...spec, branch, tip };
  }
  // A name that had a pull request is not used again: its old one would make the new run look finished.
  for (let count = 1; ; count++) {
    const branch = `${item.kind === 'bug' ? 'bugfix' : 'feature'}/${nameOf(item)}${count > 1 ? `-${count}` : ''}`;
    if (!branches.has(branch) && !(await forge.findPullRequest(branch))) return { branch };
  }
}
