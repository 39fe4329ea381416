import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Config } from '../config/schema.ts';
import type { Log } from '../domain/console.ts';
import type { CommandResult, Commands, Evidence } from '../domain/evidence.ts';
import { memo } from '../domain/memo.ts';
import { failure } from '../domain/stop.ts';
import type { RunStore } from '../domain/store.ts';
import { oneLine } from '../domain/text.ts';
import type { Tree } from '../domain/tree.ts';
import type { Checkout } from '../workspace/checkout.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Installer, installFor, isStale } from './dependencies.ts';
import { detectCommands } from './detect.ts';
import { EarlyBaseline } from './early-baseline.ts';
import { judge } from './failures.ts';
import { logExcerpt } from './log-excerpt.ts';

/** The config's commands, with those that it leaves open detected in the base. */
export async function commandsOf(
  build: Config['build'],
  base: Tree,
  root: string,
  changed?: string[],
): Promise<Commands> {
  const detected = await detectCommands(base, (path) => existsSync(join(root, path)), changed);
  const chosen = (name: keyof Commands): string | undefined => (build[name] ?? detected[name]) || undefined;
  return { setup: chosen('setup'), compile: chosen('compile'), lint: chosen('lint'), test: chosen('test') };
}

export interface GatesSpec {
  workspace: Workspace;
  store: Pick<RunStore, 'baseTree'>;
  build: Config['build'];
  commands: Commands;
  signal: AbortSignal;
  log: Log;
}

/** The first request follows the claim at once, and should not have to share the processor. */
const HEAD_START_MS = 50;

type Gate = [name: string, command: string | undefined];

/** Runs the repository's own commands. What it remembers lasts for this job only, so no stored pass is ever trusted. */
export class Gates {
  readonly commands: Commands;
  readonly timeoutMs: number;
  private ready?: Promise<void>;
  private readonly verdicts = new Map<string, Promise<Evidence[]>>();
  private readonly baselines = new Map<string, Promise<CommandResult>>();
  private readonly installer: Installer;
  private readonly early: EarlyBaseline;

  constructor(private readonly spec: GatesSpec) {
    this.commands = spec.commands;
    this.timeoutMs = spec.build['timeout-minutes'] * 60_000;
    const { workspace, build } = spec;
    this.early = new EarlyBaseline(workspace, this.timeoutMs);
    this.installer = {
      trees: workspace.trees,
      setup: build.setup,
      run: (checkout, command) => this.run(checkout, command),
    };
  }

  private installed(): Promise<void> {
    this.ready ??= this.install();
    return this.ready;
  }

  /** Starts set-up in the background once the run is `claimed`, and the base's checks once the model is `replying`. */
  warmUp(claimed: Promise<void>, replying: Promise<void>): void {
    const commands = this.gatesOf(this.commands).flatMap(([, command]) => command ?? []);
    const installing = claimed
      .then(() => sleep(HEAD_START_MS, undefined, { signal: this.spec.signal }))
      .then(() => this.installed());
    Promise.all([installing, replying]).then(
      () => this.early.start(this.spec.store.baseTree, commands),
      // `setUp` reports it.
      () => {},
    );
  }

  /** Resolves once the base's dependencies are installed, and the workspace may be written to. */
  async setUp(): Promise<void> {
    await this.early.beforeWriting();
    await this.installed();
  }

  /** Waits until what was started in the background has let go of the workspace. */
  async settle(): Promise<void> {
    await this.early.stop();
    await this.ready?.catch(() => {});
  }

  private async install(): Promise<void> {
    const { workspace, store } = this.spec;
    const { setup } = this.commands;
    if (setup) await this.runSetUp(setup);
    await workspace.noteSetUp(store.baseTree);
    // What earlier steps or jobs added. What the agent adds itself, it installs itself.
    const tried = new WeakMap<Checkout, string>();
    workspace.prepare = async (checkout) => {
      await this.early.stop();
      if (tried.get(checkout) === checkout.given) return;
      tried.set(checkout, checkout.given);
      if (await isStale(workspace.trees, checkout, checkout.given)) await installFor(this.installer, checkout);
    };
  }

  private async runSetUp(setup: string): Promise<void> {
    const { workspace, store, signal } = this.spec;
    await workspace.alone(store.baseTree, async (checkout) => {
      const { exitCode, output, timedOut } = await checkout
        .runWithNetwork(setup, this.timeoutMs, signal)
        .finally(async () => {
          for (const path of await checkout.untracked()) checkout.leftovers.add(path);
        });
      if (exitCode === 0) return;
      throw failure(
        `Set-up (${setup}) ${timedOut ? 'timed out' : 'failed'} on the base commit: ${oneLine(logExcerpt(output, 600))}`,
        'Correct build.setup in .ai/config.yaml, or install the dependencies before dx runs.',
      );
    });
  }

  private async run(checkout: Checkout, command: string): Promise<CommandResult> {
    await this.early.stop();
    return checkout.runGate(command, this.timeoutMs, this.spec.signal);
  }

  /** Asked for only once something fails, so that a passing change never waits for the base. */
  private async baseline(busy: Checkout, command: string, before: string[]): Promise<CommandResult> {
    const { workspace, store } = this.spec;
    const early = workspace.isWhole(busy) && this.early.resultOf(store.baseTree, command);
    if (early) return early;
    return memo(this.baselines, `${store.baseTree} ${command}`, () =>
      workspace.beside(busy, store.baseTree, async (checkout) => {
        await installFor(this.installer, checkout);
        for (const preparation of before) await this.run(checkout, preparation);
        return this.run(checkout, command);
      }),
    );
  }

  private async gate(checkout: Checkout, name: string, command: string, before: string[]): Promise<Evidence> {
    const baseline = async (): Promise<CommandResult> => {
      const result = await this.baseline(checkout, command, before);
      // Without the sandbox, the base's dependencies may just have been installed here.
      await installFor(this.installer, checkout);
      return result;
    };
    const first = await this.run(checkout, command);
    if (name !== 'test' || first.exitCode === 0 || first.timedOut) return judge(name, command, first, baseline);
    // A second run is cheaper than paying a model to mend a flaky test.
    const evidence = await judge(name, command, await this.run(checkout, command), baseline);
    return evidence.verdict === 'passed'
      ? { ...evidence, summary: `${evidence.summary}, on a second run: the first failed` }
      : evidence;
  }

  /** Runs gates in order on what the checkout holds, up to the first that fails, and undoes what they changed. */
  private async inOrder(checkout: Checkout, gates: Gate[]): Promise<Evidence[]> {
    const { tree } = checkout;
    const evidence: Evidence[] = [];
    const builds: string[] = [];
    try {
      const notInstalled = await installFor(this.installer, checkout);
      if (notInstalled) evidence.push(notInstalled);
      for (const [name, command] of gates) {
        if (evidence.at(-1)?.verdict === 'failed') break;
        evidence.push(
          command
            ? await this.gate(checkout, name, command, [...builds])
            : { name, verdict: 'absent', summary: 'no command was found' },
        );
        if (command && (name === 'compile' || name === 'build')) builds.push(command);
      }
    } finally {
      await checkout.restore(tree);
    }
    for (const { command, verdict, summary } of evidence)
      if (command) this.spec.log.info(`${verdict.padEnd(7)} ${command}: ${summary}`);
    return evidence;
  }

  /** A `strict` verdict owes nothing to ignored files that an agent's command left, so a pull request can carry it. */
  private async sequence(checkout: Checkout, gates: Gate[], strict: boolean): Promise<Evidence[]> {
    const { workspace, store } = this.spec;
    await checkout.endProcesses();
    // A person may have saved a file in the workspace, and the verdict must name the tree that really ran.
    const tree = await (checkout.isApart ? checkout.snapshot() : checkout.record());
    const key = JSON.stringify([store.baseTree, tree, gates, strict]);
    const work = (chosen: Checkout): Promise<Evidence[]> => this.inOrder(chosen, gates);
    return memo(this.verdicts, key, () => (strict ? workspace.untampered(checkout, work) : work(checkout)));
  }

  private gatesOf({ compile, lint, test }: Commands): Gate[] {
    const { command } = this.spec.build;
    return [['compile', compile], ...(command ? [['build', command] as Gate] : []), ['lint', lint], ['test', test]];
  }

  all(checkout: Checkout): Promise<Evidence[]> {
    return this.sequence(checkout, this.gatesOf(this.commands), !checkout.isApart);
  }

  /** Like `all`, but in a monorepo only for the packages that this piece of work affects. */
  async affected(checkout: Checkout): Promise<Evidence[]> {
    const { workspace, store, build } = this.spec;
    const entries = await workspace.trees.entries({ from: checkout.start, to: await checkout.snapshot() });
    const changed = entries.map(({ path }) => path);
    const gates = this.gatesOf(await commandsOf(build, workspace.trees.at(store.baseTree), workspace.root, changed));
    return isDeepStrictEqual(gates, this.gatesOf(this.commands))
      ? this.all(checkout)
      : this.sequence(checkout, gates, false);
  }

  test(checkout: Checkout, command: string): Promise<Evidence[]> {
    return this.sequence(checkout, [['test', command]], false);
  }
}
