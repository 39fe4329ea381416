import { existsSync, mkdirSync, mkdtempSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Config } from '../config/schema.ts';
import { isWithin, PROTECTED_PATHS } from '../domain/paths.ts';
import { failure, messageOf } from '../domain/stop.ts';
import type { Tree } from '../domain/tree.ts';
import { FETCHES, MANIFEST } from './artefacts.ts';
import { BUNDLE_DIR } from './bundle.ts';
import { CACHES, type SharedCaches, shareCaches } from './caches.ts';
import { isHostedRunner, prepareHostedRunner } from './hosted-runner.ts';
import type { Link } from './network/index.ts';
import { type Launch, Shell } from './shell.ts';
import { systemMounts } from './system-files.ts';
import { networkEnv, toolchainEnv, toolchainPaths } from './toolchains.ts';

const INSIDE = '/run/dx';
const HOME = `${INSIDE}/home`;
const NET = `${INSIDE}/net`;
export const OBJECTS_INSIDE = `${INSIDE}/objects`;

const PNPM_STORE = `${HOME}/.local/share/pnpm/store`;
const ENV_INSIDE = {
  HOME,
  TMPDIR: '/tmp',
  // A home folder on another mount than the project would make pnpm put its store into the project.
  pnpm_config_store_dir: PNPM_STORE,
  // Compiled files in .venv would look like tampering.
  PYTHONDONTWRITEBYTECODE: '1',
  // Go's read-only folders could not be removed when the job ends.
  GOFLAGS: '-modcacherw',
};

const NO_FILES: Tree = { paths: async () => [], read: async () => undefined };

export interface ShellSpec {
  /** The checkout, which the sandbox shows at the workspace's path. */
  dir: string;
  /** Makes the stand-in for `.git`, in the given empty folder. It resolves to the folder of git's real objects. */
  makeGitView(folder: string): Promise<string>;
  /** Paths of the workspace that a private checkout borrows. */
  borrowed: { path: string; writable: boolean }[];
  /** Files of the checkout that are shown as empty. */
  masked: string[];
  /** Whether it may reach any host, and not only the registries and allowed ones. */
  network: boolean;
}

/** A mount follows symlinks, and repository code can make those. */
export const isReal = (path: string): boolean => existsSync(path) && realpathSync(path) === path;

const foldersAbove = (path: string): string[] =>
  path.includes('/') ? [...foldersAbove(dirname(path)), dirname(path)] : [];

/** Starts shells for repository code, in bubblewrap unless the user has turned that off. */
export class Sandbox {
  /** The hosts that the proxy has refused, the latest last. */
  readonly refused: string[] = [];
  private machine?: string[];
  private caches?: Promise<SharedCaches>;
  private readonly links = new Map<boolean, Promise<Link>>();

  constructor(
    readonly isOn: boolean,
    private readonly root: string,
    private readonly scratch: string,
    private readonly settings: Config['sandbox'],
    /** Whose package managers decide which registries can be reached. */
    private readonly base: Tree = NO_FILES,
  ) {}

  /** Whether commands can reach no service but the registries, and so may be cut off at any moment. */
  get isSealed(): boolean {
    return this.isOn && this.settings.ports.length + this.settings['allow-hosts'].length === 0;
  }

  /** Synchronous, so that the probe is under way before the rest of a job's start takes the processor. */
  private isolation(): string[] {
    const shown = [...toolchainPaths(this.root), process.execPath, BUNDLE_DIR];
    const readable = (paths: string[]): string[] => paths.flatMap((path) => ['--ro-bind-try', path, path]);
    writeFileSync(join(this.scratch, 'empty'), '');
    writeFileSync(join(this.scratch, 'pnpmrc'), `store-dir=${PNPM_STORE}\n`);
    return [
      ...['bwrap', '--unshare-all', '--cap-drop', 'ALL', '--die-with-parent', '--new-session'],
      ...['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp', '--tmpfs', '/var/tmp'],
      // Where dx runs as root, these files could be written without any capability.
      ...readable(['/proc/sys', '/proc/sysrq-trigger']),
      ...readable(shown),
      ...systemMounts(join(this.scratch, 'etc'), HOME, shown),
      ...readable(this.settings['read-paths'].map((path) => path.replace(/^~(?=\/)/, homedir()))),
      ...['--ro-bind', join(this.scratch, 'pnpmrc'), `${HOME}/.config/pnpm/rc`],
    ];
  }

  private async mounts(spec: ShellSpec, own: string): Promise<string[]> {
    const { root } = this;
    const view = join(own, 'git');
    const caches = CACHES.map((cache) => [join(this.scratch, 'caches', cache), join(HOME, cache)] as const);
    await Promise.all([view, ...caches.map(([cache]) => cache)].map((dir) => mkdir(dir, { recursive: true })));
    const objects = await spec.makeGitView(view);
    // In a linked worktree `.git` is a file, and only a file can be mounted on it.
    const isLinked = statSync(join(spec.dir, '.git'), { throwIfNoEntry: false })?.isFile();
    if (isLinked) await writeFile(join(own, 'gitfile'), `gitdir: ${INSIDE}/git\n`);
    const borrowed = spec.borrowed.filter(({ path }) => isReal(join(root, path)));
    const isBorrowed = (path: string): boolean => borrowed.some((each) => isWithin(path, each.path));
    const guarded = PROTECTED_PATHS.filter((path) => isReal(join(spec.dir, path)));
    const masked = spec.masked.filter((path) => isReal(join(isBorrowed(path) ? root : spec.dir, path)));
    // A folder that could be renamed would take its file out from under the next shell's mount.
    const pinned = [...new Set([...guarded, ...masked].filter((path) => !isBorrowed(path)).flatMap(foldersAbove))];
    const bind = (flag: string, from: string, path: string): string[] => [flag, join(from, path), join(root, path)];
    return [
      ...['--bind', spec.dir, root, '--chdir', root],
      ...pinned.flatMap((path) => bind('--bind', spec.dir, path)),
      ...caches.flatMap(([cache, inside]) => ['--bind', cache, inside]),
      ...['--ro-bind', objects, OBJECTS_INSIDE, '--bind', view, isLinked ? `${INSIDE}/git` : join(root, '.git')],
      ...(isLinked ? ['--ro-bind', join(own, 'gitfile'), join(root, '.git')] : []),
      ...borrowed.flatMap(({ path, writable }) => bind(writable ? '--bind' : '--ro-bind', root, path)),
      ...guarded.flatMap((path) => bind('--ro-bind', spec.dir, path)),
      ...masked.flatMap((path) => ['--ro-bind', join(this.scratch, 'empty'), join(root, path)]),
    ];
  }

  /** Set-up's sockets have a folder of their own, which no other shell is shown. */
  private netFolder(isOpen: boolean): string {
    return join(this.scratch, isOpen ? 'open' : 'net');
  }

  private link(isOpen: boolean): Promise<Link> {
    const { base, root, scratch, settings } = this;
    const folder = { outside: this.netFolder(isOpen), inside: NET };
    const refused = (host: string): void => void this.refused.push(host);
    const link =
      this.links.get(isOpen) ??
      import('./network/index.ts').then(({ makeLink }) =>
        makeLink({ isOpen, base, root, scratch, settings, folder, refused }),
      );
    this.links.set(isOpen, link);
    return link;
  }

  private async start(
    launch: Pick<Launch, 'cwd' | 'env' | 'network'>,
    mounts: (own: string) => Promise<string[]>,
  ): Promise<Shell> {
    const own = mkdtempSync(join(this.scratch, 'shell-'));
    const outside = join(own, 'jobs');
    mkdirSync(outside);
    const env = { ...toolchainEnv(), ...launch.env, ...this.settings.env };
    if (!this.isOn) return new Shell({ ...launch, env, wrapper: [], jobs: { outside, inside: outside } });
    const jobs = { outside, inside: `${INSIDE}/jobs` };
    this.machine ??= this.isolation();
    const wrapper = [...this.machine, '--bind', outside, jobs.inside, ...(await mounts(own))];
    return new Shell({ ...launch, env, wrapper, jobs });
  }

  async shell(spec: ShellSpec): Promise<Shell> {
    if (!this.isOn) {
      const env = { ...networkEnv(), HOME: homedir(), TMPDIR: tmpdir() };
      return this.start({ cwd: spec.dir, env }, async () => []);
    }
    const paths = await this.base.paths();
    this.caches ??= shareCaches(paths, join(this.scratch, 'caches'));
    const [caches] = await Promise.all([this.caches, mkdir(this.netFolder(spec.network), { recursive: true })]);
    const { ports, registries, 'allow-hosts': hosts } = this.settings;
    // A package.json without a lock file does not fetch unless a command says so.
    const mayFetch =
      spec.network ||
      ports.length + registries.length + hosts.length > 0 ||
      paths.some((path) => MANIFEST.test(path) && !path.endsWith('package.json'));
    const network: Launch['network'] = {
      isNeededBy: (command) => mayFetch || FETCHES.test(command),
      connect: async () => {
        const { start, env } = await this.link(spec.network);
        const own = { ...this.settings.env };
        // A project's heap size must not cost the JVM its way to the proxy.
        for (const name of ['MAVEN_OPTS', 'GRADLE_OPTS']) if (own[name] && env[name]) own[name] += ` ${env[name]}`;
        return { start, env: { ...caches.announce(env), ...own } };
      },
    };
    const isDirect = spec.network && (await this.link(true)).isDirect;
    return this.start({ cwd: spec.dir, env: ENV_INSIDE, network }, async (own) => [
      ...(isDirect ? ['--share-net', '--ro-bind-try', '/etc/hosts', '/etc/hosts'] : []),
      ...['--ro-bind', this.netFolder(spec.network), NET],
      ...caches.folders.flatMap((path) => ['--ro-bind', path, path]),
      ...(await this.mounts(spec, own)),
    ]);
  }

  /** Why no command can run, if none can. */
  private async obstacle(signal: AbortSignal): Promise<string | undefined> {
    if (process.platform !== 'linux') return 'it needs Linux';
    const shell = await this.start({ cwd: '/', env: ENV_INSIDE }, async () => []);
    try {
      await shell.run('true', 30_000, signal);
      return undefined;
    } catch (error) {
      signal.throwIfAborted();
      return /\((.*)\)/.exec(messageOf(error))?.[1] ?? messageOf(error);
    } finally {
      await shell.close();
    }
  }

  /** Fails, with the cure, unless a command can run. A hosted runner is made ready first if it has to be. */
  async probe(signal: AbortSignal): Promise<void> {
    if (!this.isOn) return;
    let obstacle = await this.obstacle(signal);
    if (obstacle && isHostedRunner()) {
      await prepareHostedRunner(signal);
      obstacle = await this.obstacle(signal);
    }
    if (obstacle) {
      throw failure(
        `The sandbox cannot start (${obstacle}).`,
        'On Linux, install bubblewrap and allow unprivileged user namespaces; or set sandbox to off, which lets repository code reach your credentials.',
      );
    }
    for (const { 'secret-env': name } of this.settings.registries) {
      if (name && !process.env[name])
        throw failure(
          `sandbox.registries names the variable ${name}, which is not set.`,
          "Set it in dx's environment.",
        );
    }
  }
}
