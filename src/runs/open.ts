import { randomUUID } from 'node:crypto';
import { AGENT_ALL_FILE } from '../config/agent-all-file.ts';
import type { Config } from '../config/schema.ts';
import type { CoordinatorName } from '../domain/coordinators.ts';
import type { Forge } from '../domain/hosts.ts';
import { SPECS_DIR } from '../domain/paths.ts';
import { newRunState, parseRunState, type RunState, STATE_FILE } from '../domain/run-state.ts';
import { failure, Stop } from '../domain/stop.ts';
import type { RunStore } from '../domain/store.ts';
import { decode } from '../domain/text.ts';
import type { Tree } from '../domain/tree.ts';
import type { WorkItem } from '../domain/work-item.ts';
import { chargeForLostWork } from '../engine/budget.ts';
import { afterSwitch } from '../workspace/git-config.ts';
import type { SecretScanner } from '../workspace/secrets.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { BranchStore } from './branch-store.ts';
import { isClaimLive } from './claim.ts';
import { requireCleanTree, type Uncommitted, uncommittedIn, untrackedIn } from './clean-tree.ts';
import { identityOf } from './commit.ts';
import { commitStyleOf } from './commit-style.ts';
import { findRun, nameOf, specIn, specOnDisk } from './find.ts';
import { FolderStore } from './folder-store.ts';
import type { Origin } from './origin.ts';
import { SpecFolder } from './spec-folder.ts';
import { requireFitToPush } from './unpushed.ts';

export interface Opening {
  config: Config;
  trusted: Tree;
  workspace: Workspace;
  scanner: SecretScanner;
  forge: Forge;
  origin: Origin | undefined;
  item: WorkItem;
  /** Absent when a `/dx` comment takes up whatever ran before. */
  coordinator: CoordinatorName | undefined;
  mustResume?: boolean;
  base: { name: string; commit: string };
  job: { id: string; url?: string; isCi: boolean };
  /** Checks that are still under way. Nothing is changed before they have passed. */
  checking: Promise<unknown>;
  onPushFailure(error: unknown): void;
}

export interface OpenRun {
  state: RunState;
  store: RunStore;
  isNew: boolean;
}

const noRun = (item: WorkItem): Stop =>
  new Stop('skipped', `${item.reference} has no unfinished run.`, 'Start one with the dx-agent-all label.');

const nothingToResume = (item: WorkItem): Stop =>
  failure(`${item.reference} has no unfinished run to resume.`, 'Leave out resume to start one.');

/** Reads the spec folder from the working tree, and starts a state if it has none that is unfinished. */
async function load(opening: Opening, place: { branch: string; specDir: string }, isNewBranch: boolean) {
  const { workspace, scanner, item, coordinator, base } = opening;
  const folder = new SpecFolder(workspace.root, place.specDir, scanner);
  await folder.load();
  const bytes = folder.files.get(STATE_FILE);
  let stored = bytes && parseRunState(decode(bytes), `${place.specDir}/${STATE_FILE}`);
  if (isNewBranch && stored && (stored.pullRequest || stored.claim || stored.phase === 'pr')) {
    // The folder came with an earlier run's merge. Only a plan that a person asks to run still matters.
    const kept = coordinator === 'dx-step-all' ? ['implement.md'] : [];
    for (const name of [...folder.files.keys()]) if (!kept.includes(name)) await folder.write(name, undefined);
    stored = undefined;
  }
  if (!stored && opening.mustResume) throw nothingToResume(item);
  const name = coordinator ?? stored?.coordinator;
  if (!name) throw noRun(item);
  const current = {
    ...place,
    base: base.name,
    coordinator: name,
    item: { id: item.id, reference: item.reference, title: item.title, url: item.url },
  };
  const state: RunState = stored ? { ...stored, ...current } : newRunState(current);
  return { folder, state, isNew: !stored };
}

const welcomes =
  ({ job, item }: Opening) =>
  (path: string): boolean =>
    job.isCi || path === AGENT_ALL_FILE || path.endsWith(item.reference);

/** Opens a run that stays in the working tree. */
export async function openInFolder(opening: Opening): Promise<OpenRun> {
  const { workspace, scanner, item } = opening;
  const { git, trees } = workspace;
  await opening.checking;
  const isCommitted = (await specIn(git, 'HEAD', item.id))?.state !== undefined;
  // An item that is open again after its run was merged is worked on beside that run's folder.
  const isBeside =
    isCommitted &&
    (opening.coordinator === 'dx-bug-triage' || (await specIn(git, opening.base.commit, item.id))?.state !== undefined);
  const specDir = isBeside
    ? `.ai/run-context/${nameOf(item)}`
    : (specOnDisk(workspace.root, item.id) ?? `${SPECS_DIR}/${nameOf(item)}`);
  if (isCommitted && !isBeside)
    throw failure(`${specDir} holds a run that was committed.`, 'Resume it with commits on, or move the folder away.');
  const { folder, state, isNew } = await load(opening, { branch: '', specDir }, false);
  // Uncommitted changes are this run's own work if it has done any.
  const hasWork = state.graph.some((node) => node.status === 'done');
  if (!hasWork) requireCleanTree(await uncommittedIn(git), { specDir, isWelcome: welcomes(opening) });
  const baseTree = await trees.codeOf('HEAD');
  const codeTree = await workspace.open(baseTree, (path) => hasWork && !path.endsWith(item.reference));
  return { state, isNew, store: new FolderStore({ state, folder, trees, scanner, baseTree, codeTree }) };
}

interface Survey {
  identity: string;
  commitStyle: RunState['commitStyle'];
  head: string | undefined;
  uncommitted: Uncommitted;
  codeOfBase: string;
}

/** What git can say while the host is asked about branches. One by one, since starting git holds up that request. */
async function survey({ workspace: { git, trees }, config, trusted, base }: Opening): Promise<Survey> {
  return {
    identity: await identityOf(git),
    commitStyle: await commitStyleOf({ git, config, trusted }, base.commit),
    head: (await git.objects.info('HEAD'))?.oid,
    uncommitted: await uncommittedIn(git),
    codeOfBase: await trees.codeOf(base.commit),
  };
}

/** Finds or starts the item's branch, and switches to it. The caller's first save is the claim. */
export async function openOnBranch(opening: Opening): Promise<OpenRun> {
  const { workspace, scanner, forge, origin, item, base, job } = opening;
  const { git, trees } = workspace;
  const finding = findRun({ git, forge, item, base: base.commit, includeLocal: !job.isCi || !origin });
  const surveying = survey(opening);
  surveying.catch(() => {});
  const [found] = await Promise.all([finding, opening.checking]);
  const run = 'tip' in found ? found : undefined;
  if (!run && !opening.coordinator) throw noRun(item);
  if (!run && opening.mustResume) throw nothingToResume(item);
  const claim = run?.state === undefined ? undefined : parseRunState(run.state, `${run.specDir}/${STATE_FILE}`).claim;
  if (claim?.job !== job.id && (await isClaimLive(claim, forge))) {
    throw new Stop('skipped', `Another job is working on ${item.reference}${claim?.url ? `: ${claim.url}` : '.'}`);
  }

  const { branch } = found;
  const tip = run?.tip ?? base.commit;
  const { uncommitted, identity, commitStyle, head, codeOfBase } = await surveying;
  const known = run?.specDir ?? (await specIn(git, tip, item.id))?.specDir ?? specOnDisk(workspace.root, item.id);
  const specDir = known ?? `${SPECS_DIR}/${nameOf(item)}`;
  requireCleanTree(uncommitted, { specDir, isWelcome: welcomes(opening) });
  const commits: [string, string] = [base.commit, tip];
  const [mergeBase, codeTree] = await Promise.all([
    run && (origin ? origin.mergeBase(commits, [base.name, branch]) : git.ask(['merge-base', ...commits])),
    run ? trees.codeOf(tip) : codeOfBase,
    run && origin && !job.isCi && requireFitToPush(git, trees, scanner, tip),
  ]);
  if (run && !mergeBase)
    throw failure(`${branch} shares no history with ${base.name}.`, 'Delete the branch to start again.');
  await git.run(['switch', '--quiet', '--no-track', '--force-create', branch, tip]);
  if (run?.lastIn) await git.run(['restore', `--source=${run.lastIn}`, '--', specDir]);

  const [{ folder, state, isNew }, baseTree, untracked, committer] = await Promise.all([
    load(opening, { branch, specDir }, !run),
    mergeBase && mergeBase !== base.commit ? trees.codeOf(mergeBase) : codeOfBase,
    // Another commit may ignore other files.
    head === tip ? uncommitted.added : untrackedIn(git),
    afterSwitch(git),
  ]);
  workspace.openWhenNeeded(codeTree, untracked);
  state.commitStyle ??= commitStyle;
  if (state.claim) chargeForLostWork(state);
  state.claim = { job: job.id, url: job.url, token: randomUUID() };
  const { checkpointSuffix } = forge;
  const store = new BranchStore({
    ...{ state, folder, trees, scanner, baseTree, codeTree, origin, tip, identity, checkpointSuffix },
    git: committer,
    mergesSpecs: opening.config['pull-requests']['merge-specs'],
    onPushFailure: opening.onPushFailure,
  });
  return { state, store, isNew };
}
