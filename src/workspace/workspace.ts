import { lstatSync } from 'node:fs';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { isWithin } from '../domain/paths.ts';
import { failure } from '../domain/stop.ts';
import { ARTEFACT_PATTERNS, CACHE_FOLDERS, CREDENTIAL_FILE, DEPENDENCY_FOLDERS, OUTPUT_FOLDERS } from './artefacts.ts';
import { Checkout } from './checkout.ts';
import { type Git, splitNul } from './git.ts';
import { Tampering, withOutputsAside } from './ignored-files.ts';
import { isReal, type Sandbox } from './sandbox.ts';
import type { Trees } from './trees.ts';

const MOST_FILES_COPIED_QUICKLY = 10_000;

/** Whether no folder on the way, as far as the way exists, is a symlink or a file. */
const isPlainWay = (root: string, path: string): boolean =>
  path === '.' ||
  (isPlainWay(root, dirname(path)) && (lstatSync(join(root, path), { throwIfNoEntry: false })?.isDirectory() ?? true));

/** A checkout that one piece of work has until it calls `end`. */
export interface Loan {
  checkout: Checkout;
  end(): Promise<void>;
}

async function using<T>(lending: Promise<Loan>, work: (checkout: Checkout) => Promise<T>): Promise<T> {
  const { checkout, end } = await lending;
  try {
    return await work(checkout);
  } finally {
    await end();
  }
}

/** The user's folder, and the private checkouts that stand in for it while writers run together. */
export class Workspace {
  private main?: Checkout;
  /** What the folder holds until it is first needed. */
  private unopened?: { tree: string; untracked: Set<string> };
  private opening?: Promise<unknown>;
  private readonly masked: string[] = [];
  private tampering?: Tampering;
  /** The extras that a private checkout was made without. Its baseline must do without them too. */
  private readonly lacking = new WeakMap<Checkout, string[]>();
  /** The extras that were there when set-up ended. */
  private provided: string[] = [];
  /** Brings a checkout's dependencies up to date before an agent's command runs in it. */
  prepare?: (checkout: Checkout) => Promise<void>;

  constructor(
    readonly git: Git,
    readonly trees: Trees,
    readonly sandbox: Sandbox,
    private readonly scratch: string,
  ) {}

  get root(): string {
    return this.git.dir;
  }

  /** Everything in the folder that the code's tree does not hold, with whole folders as one entry. */
  private async extras(): Promise<string[]> {
    await this.opened();
    const git = this.git.with({ GIT_INDEX_FILE: join(this.scratch, 'main.index') });
    const paths = splitNul(await git.run(['ls-files', '-z', '--others', '--directory']));
    return paths.map((path) => path.replace(/\/$/, '')).filter((path) => !isWithin(path, '.ai'));
  }

  /** Untracked files that may hold credentials, at any depth, and the config of each repository cloned into this one. */
  private async credentialFiles(): Promise<string[]> {
    const git = this.git.with({ GIT_INDEX_FILE: join(this.scratch, 'main.index') });
    const skipped = ARTEFACT_PATTERNS.map((pattern) => `--exclude=${pattern}`);
    return splitNul(await git.run(['ls-files', '-z', '--others', ...skipped]))
      .flatMap((path) => (path.endsWith('/') ? `${path}.git/config` : CREDENTIAL_FILE.test(path) ? path : []))
      .filter((path) => isReal(join(this.root, path)) && lstatSync(join(this.root, path)).isFile());
  }

  private readonly beforeCommand = async (checkout: Checkout): Promise<void> => {
    await this.prepare?.(checkout);
    if (!this.sandbox.isOn) return;
    this.tampering ??= new Tampering(this.root, this.scratch);
    await this.tampering.since;
  };

  /**
   * Takes charge of the folder, which was checked out as `tree`, and resolves to the tree that it holds now.
   * Untracked files that are not `isWork` are left alone from here on.
   */
  async open(tree: string, isWork: (path: string) => boolean): Promise<string> {
    return (await this.takeCharge(tree, isWork)).record();
  }

  /** For a folder that is known to hold just these. What a person changes or adds meanwhile is found by the first loan. */
  openWhenNeeded(tree: string, untracked: string[]): void {
    this.unopened = { tree, untracked: new Set(untracked) };
  }

  private async opened(): Promise<void> {
    const { unopened } = this;
    if (unopened) this.opening ??= this.takeCharge(unopened.tree, (path) => !unopened.untracked.has(path));
    await this.opening;
  }

  private async takeCharge(tree: string, isWork: (path: string) => boolean): Promise<Checkout> {
    const index = join(this.scratch, 'main.index');
    // Starting from the user's index spares hashing every file again. Its time tells git which entries to doubt.
    const original = resolve(this.root, await this.git.run(['rev-parse', '--git-path', 'index']));
    await cp(original, index, { preserveTimestamps: true });
    await this.git.with({ GIT_INDEX_FILE: index }).run(['read-tree', '--reset', tree]);
    const main = new Checkout(this.git, this.sandbox, {
      dir: this.root,
      index,
      tree,
      borrowed: [],
      masked: this.masked,
      beforeCommand: this.beforeCommand,
    });
    const [untracked, credentials] = await Promise.all([main.untracked(), this.credentialFiles(), main.spareIgnored()]);
    for (const path of untracked) if (isWithin(path, '.ai') || !isWork(path)) main.leftovers.add(path);
    this.masked.push(...credentials);
    this.main = main;
    return main;
  }

  /** Notes that the folder now holds what `tree` needs installed. */
  async noteSetUp(tree: string): Promise<void> {
    this.provided = await this.extras();
    if (this.main) this.main.installedFor = tree;
  }

  /** Lends the user's folder, holding `tree`. */
  async lendFolder(tree: string): Promise<Loan> {
    await this.opened();
    const main = this.main as Checkout;
    const left = main.tree;
    if ((await main.record()) !== left) {
      this.main = undefined;
      const [first] = await this.trees.entries({ from: left, to: main.tree });
      throw failure(
        `${first?.path} was changed in the working tree while dx was running.`,
        'Your edits are untouched: commit or stash them, and run dx again.',
      );
    }
    await main.begin(tree);
    const end = async (): Promise<void> => {
      await main.endProcesses();
      await main.snapshot();
    };
    return { checkout: main, end };
  }

  alone<T>(tree: string, work: (checkout: Checkout) => Promise<T>): Promise<T> {
    return using(this.lendFolder(tree), work);
  }

  /** Lends a private checkout, with what set-up left in the workspace. Needs the sandbox. */
  async lendCopy(tree: string, without: string[] = []): Promise<Loan> {
    const dir = await mkdtemp(join(this.scratch, 'checkout-'));
    const index = `${dir}.index`;
    await this.git.with({ GIT_INDEX_FILE: index, GIT_WORK_TREE: dir }).run(['read-tree', '--reset', '-u', tree]);
    const borrowed = (await this.trees.at(tree).submodules()).map((path) => ({ path, writable: false }));
    for (const path of await this.extras()) {
      const [name, source] = [basename(path), join(this.root, path)];
      if (CACHE_FOLDERS.includes(name) || this.masked.includes(path) || without.includes(path)) continue;
      // The tree may have a symlink where the workspace has a folder.
      if (!isPlainWay(dir, dirname(path)) || lstatSync(join(dir, path), { throwIfNoEntry: false })) continue;
      if (lstatSync(source).isDirectory() && !OUTPUT_FOLDERS.includes(name)) {
        borrowed.push({ path, writable: DEPENDENCY_FOLDERS.includes(name) });
      } else await cp(source, join(dir, path), { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    }
    const { masked, beforeCommand } = this;
    const installedFor = without.some((path) => this.isInstalled(path)) ? undefined : this.main?.installedFor;
    const spec = { dir, index, tree, borrowed, masked, installedFor, beforeCommand };
    const checkout = new Checkout(this.git, this.sandbox, spec);
    this.lacking.set(checkout, without);
    await checkout.spareIgnored();
    for (const path of await checkout.untracked()) checkout.leftovers.add(path);
    const end = async (): Promise<void> => {
      await checkout.endProcesses();
      await rm(dir, { recursive: true, force: true });
    };
    return { checkout, end };
  }

  apart<T>(tree: string, work: (checkout: Checkout) => Promise<T>, without?: string[]): Promise<T> {
    return using(this.lendCopy(tree, without), work);
  }

  /** Runs work on another tree while `busy` is in use. Without the sandbox the two take turns in one folder. */
  async beside<T>(busy: Checkout, tree: string, work: (checkout: Checkout) => Promise<T>): Promise<T> {
    if (this.sandbox.isOn) return this.apart(tree, work, this.lacking.get(busy));
    const current = busy.tree;
    await busy.endProcesses();
    const shelf = resolve(this.root, await this.git.run(['rev-parse', '--git-path', 'dx-aside']));
    const folders = { root: this.root, shelf, provided: this.provided, extras: () => this.extras() };
    return withOutputsAside(folders, async () => {
      await busy.restore(tree);
      return work(busy);
    }).finally(() => busy.restore(current));
  }

  /** Build outputs are copied too, and may be gigabytes. */
  async isQuickToCopy(tree: string): Promise<boolean> {
    if ((await this.trees.at(tree).paths()).length > MOST_FILES_COPIED_QUICKLY) return false;
    return !(await this.extras()).some((path) => OUTPUT_FOLDERS.includes(basename(path)));
  }

  /** Whether the checkout has all that set-up left in the workspace. */
  isWhole(checkout: Checkout): boolean {
    return !this.lacking.get(checkout)?.length;
  }

  private isInstalled(path: string): boolean {
    const name = basename(path);
    return DEPENDENCY_FOLDERS.includes(name) || (this.provided.includes(path) && !CACHE_FOLDERS.includes(name));
  }

  /**
   * Runs work on what the user's folder holds, out of reach of the ignored files that agents' commands have made or
   * changed: in place if there are none, else in a checkout without them. Any other checkout is used as it is.
   */
  async untampered<T>(checkout: Checkout, work: (checkout: Checkout) => Promise<T>): Promise<T> {
    if (checkout.isApart || !this.tampering) return work(checkout);
    const changed = await this.tampering.changed(await this.extras());
    if (changed.length > 0) return this.apart(checkout.tree, work, changed);
    this.tampering = undefined;
    return work(checkout);
  }

  /** Leaves the folder holding `tree`, unless a person has changed it meanwhile. */
  async close(tree: string): Promise<void> {
    if (this.opening || this.unopened?.tree !== tree) await this.opened();
    if (this.main && this.main.tree !== tree) await this.alone(tree, async () => {});
  }
}
