import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { inStyle } from '../domain/commit-style.ts';
import { SPECS_DIR } from '../domain/paths.ts';
import { parseRunState, STATE_FILE } from '../domain/run-state.ts';
import { failure, Stop } from '../domain/stop.ts';
import type { MergedCode } from '../domain/store.ts';
import { digest } from '../domain/text.ts';
import type { Git } from '../workspace/git.ts';
import type { ChangedEntry } from '../workspace/trees.ts';
import { previewMerge } from './base-merge.ts';
import { commit, commitTree } from './commit.ts';
import { FolderStore, type StoreParts } from './folder-store.ts';
import { FETCHED, type Origin } from './origin.ts';

export interface BranchParts extends StoreParts {
  git: Git;
  origin: Origin | undefined;
  tip: string;
  identity: string;
  checkpointSuffix: string;
  /** False if a finished run's last commit is to remove its spec folder. */
  mergesSpecs: boolean;
  /** Called when a commit or a push in the background fails for good. */
  onPushFailure(error: unknown): void;
}

interface Merging {
  base: string;
  specs: ChangedEntry[];
}

const MOST_MERGES = 8;
/** Tasks often end in quick succession, and then one push serves them all. */
const LINGER_MS = 100;
/** A checkout must not convert a draft's line endings or filter a picture. GitHub collapses generated files. */
const SPEC_ATTRIBUTES = '* -text -filter linguist-generated=true\n';

/** Keeps a run on its branch: each save is one commit, made and pushed in the background. */
export class BranchStore extends FolderStore {
  private tip: string;
  private pushed?: string;
  private committedTree: string;
  private committing: Promise<void> = Promise.resolve();
  private pushing: Promise<void> = Promise.resolve();
  private indexing: Promise<unknown> = Promise.resolve();
  private hurry = new AbortController();
  private readonly token: string | undefined;

  constructor(protected override readonly parts: BranchParts) {
    super(parts);
    this.tip = parts.tip;
    this.committedTree = parts.codeTree;
    this.token = parts.state.claim?.token;
  }

  /** Fixes what the next commit holds. The function that it resolves to makes the commit, and must be next in turn. */
  private async stage(subject: string, merging?: Merging): Promise<() => Promise<void>> {
    const { git, state, folder, trees, scanner, identity } = this.parts;
    const changed = await trees.entries({ from: this.committedTree, to: this.codeTree });
    state.change = changed.length > 0 ? digest(changed) : undefined;
    await this.writeState();
    await folder.write('.gitattributes', SPEC_ATTRIBUTES);
    // The commit that a job ends on is the one that the pull request's CI must see.
    const isLast = state.pullRequest && !state.claim;
    const dropsSpecs = isLast && state.status === 'done' && !this.parts.mergesSpecs;
    const suffix = isLast && !dropsSpecs ? '' : this.parts.checkpointSuffix;
    const chore = (what: string): string => inStyle(state, `dx: ${what}`, 'chore');
    const work = this.landed.join('\n\n');
    const message = await scanner.redact(merging ? subject : work ? inStyle(state, work) : chore(subject));
    const code = [...changed, ...(merging?.specs ?? [])];
    const place = { branch: state.branch, parent: this.tip, folder: folder.path, files: folder.files };
    return async () => {
      this.tip = await commit(git, {
        ...place,
        merges: merging?.base,
        identity,
        code,
        message: `${message}${suffix}\n`,
      });
      if (dropsSpecs) {
        const removal = {
          parent: this.tip,
          files: new Map(),
          message: `${chore('Leave the specs out of the merge')}\n`,
        };
        this.tip = await commit(git, { ...place, ...removal, identity, code: [] });
        await rm(join(git.dir, folder.path), { recursive: true, force: true });
      }
      this.committedTree = this.codeTree;
      this.landed = [];
      this.moveIndex();
    };
  }

  /** The user's index follows, so that their `git status` is right even if this process is killed. No push waits for it. */
  private moveIndex(): void {
    const move = (): Promise<unknown> => this.parts.git.attempt(['read-tree', '--reset', this.tip]).catch(() => {});
    this.indexing = this.indexing.then(() => nextTurn()).then(move);
  }

  private async commit(subject: string, merging?: Merging): Promise<void> {
    await (await this.stage(subject, merging))();
    await this.indexing;
  }

  override async save(subject: string): Promise<void> {
    const staged = this.inTurn(() => this.stage(subject));
    this.committing = this.inTurn(async () => (await staged)());
    const lingering = sleep(LINGER_MS, undefined, { signal: this.hurry.signal }).catch(() => {});
    // A commit that fails ends the job, whose last save must still be pushed.
    this.pushing = Promise.all([this.committing.catch(this.parts.onPushFailure), this.pushing, lingering]).then(() =>
      this.push(),
    );
    this.pushing.catch(this.parts.onPushFailure);
    await staged;
  }

  override async flush(): Promise<void> {
    await super.flush();
    this.hurry.abort();
    this.hurry = new AbortController();
    await this.pushing.finally(() => this.indexing);
    await this.committing;
  }

  async mergeBase(resolve: (merged: MergedCode) => Promise<string>): Promise<MergedCode | undefined> {
    const { git, trees, state } = this.parts;
    await this.flush();
    const base = await git.run(['rev-parse', `${FETCHED}/${state.base}`]);
    if ((await git.ask(['merge-base', '--is-ancestor', base, this.tip])) !== undefined) return undefined;
    const before = this.codeTree;
    const merged = await previewMerge(this.parts, this.tip, base);
    const tree = merged.conflicts.length > 0 ? await resolve(merged) : merged.tree;
    const isCommitted = await this.inTurn(async () => {
      // A person's push came in meanwhile, and `tree` would undo it.
      if (this.codeTree !== before) return false;
      [this.codeTree, this.baseTree] = [tree, await trees.codeOf(base)];
      await this.commit(`Merge branch '${state.base}' into ${state.branch}`, merged);
      await git.attempt(['restore', '--', SPECS_DIR]);
      return true;
    });
    return isCommitted ? merged : this.mergeBase(resolve);
  }

  private async push(): Promise<void> {
    const { origin, state } = this.parts;
    for (let merges = 0; origin && this.pushed !== this.tip; ) {
      const { tip } = this;
      if (await origin.push(tip, state.branch)) this.pushed = tip;
      else if (merges++ < MOST_MERGES) await this.takeInRemote(origin);
      else throw failure(`${state.branch} keeps moving on the remote.`, 'Run dx again when the pushes have stopped.');
    }
  }

  /** Someone else has pushed: a person, whose commits are merged, or a job that now holds the run. */
  private async takeInRemote(origin: Origin): Promise<void> {
    const { git, state, trees } = this.parts;
    await origin.fetch([state.branch]);
    const theirs = await git.run(['rev-parse', `${FETCHED}/${state.branch}`]);
    const common = await origin.mergeBase([this.tip, theirs], [state.base, state.branch]);
    // A push of our own arrived although its reply did not.
    if (common === theirs) return;
    const place = `${state.specDir}/${STATE_FILE}`;
    const [theirState, commonState] = await Promise.all([
      trees.at(theirs).read(place),
      common && trees.at(common).read(place),
    ]);
    if (theirState && theirState !== commonState && parseRunState(theirState, place).claim?.token !== this.token) {
      throw new Stop('skipped', 'Another job has taken this run.');
    }
    await this.inTurn(async () => {
      await this.commit('Record the run before a merge');
      await this.merge(theirs, origin);
    });
  }

  private async merge(theirs: string, origin: Origin): Promise<void> {
    const { git, state, trees, folder, identity, checkpointSuffix } = this.parts;
    const tree = await git.ask(['merge-tree', '--write-tree', '--no-messages', this.tip, theirs]);
    if (!tree) {
      const rescue = `dx-rescue/${state.item.id}-${this.tip.slice(0, 8)}`;
      await origin.push(this.tip, rescue);
      throw new Stop(
        'blocked',
        `A push to ${state.branch} conflicts with dx's work, which is kept on ${rescue}.`,
        `Merge ${rescue} into ${state.branch}, and run dx again.`,
      );
    }
    const message = `Merge what was pushed to ${state.branch}${checkpointSuffix}\n`;
    const merge = await commitTree(git, {
      branch: state.branch,
      identity,
      message,
      tree,
      parents: [this.tip, theirs],
      replaces: this.tip,
    });
    for (const { path } of await trees.entries({ from: this.tip, to: merge })) {
      if (path.startsWith(`${folder.path}/`))
        await folder.write(path.slice(folder.path.length + 1), await trees.at(merge).bytes(path));
    }
    this.tip = merge;
    this.codeTree = await trees.codeOf(merge);
    this.committedTree = this.codeTree;
    const base = await origin
      .fetch([state.base])
      .then(() => origin.mergeBase([`${FETCHED}/${state.base}`, merge], [state.base, state.branch]));
    if (base) this.baseTree = await trees.codeOf(base);
  }
}
