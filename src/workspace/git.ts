import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Remote } from '../domain/hosts.ts';
import { memo } from '../domain/memo.ts';
import { failure } from '../domain/stop.ts';
import { oneLine } from '../domain/text.ts';
import { GitObjects } from './git-objects.ts';

type Settings = [key: string, value: string][];
type Env = Record<string, string | undefined>;

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
  /** Whether git was stopped because its output had reached the limit. */
  isCut: boolean;
}

const TIMEOUT_MS = 10 * 60_000;

/** The supervisor's git holds credentials, so it runs nothing that the repository supplies. */
const SAFE_SETTINGS: Settings = [
  ['core.hooksPath', '/dev/null'],
  ['core.fsmonitor', 'false'],
  ['core.quotePath', 'false'],
  ['core.splitIndex', 'false'],
  ['core.safecrlf', 'false'],
  ['core.ignoreStat', 'false'],
  ['log.showSignature', 'false'],
  ['grep.column', 'false'],
  // Git LFS may use the objects that the clone has. It asks no server, since `.lfsconfig` could name any.
  ['lfs.url', 'file:///dev/null'],
  ['lfs.skipDownloadErrors', 'true'],
  ['submodule.recurse', 'false'],
  ['fetch.recurseSubmodules', 'false'],
  ['push.recurseSubmodules', 'no'],
  ['push.followTags', 'false'],
  ['gc.auto', '0'],
  ['maintenance.auto', 'false'],
  ['http.lowSpeedLimit', '1'],
  ['http.lowSpeedTime', '60'],
];

export const splitNul = (output: string): string[] => output.split('\0').filter(Boolean);

/** The fetches and pushes that are under way. */
const transfers = new Set<ChildProcess>();

/** Ends the whole group, because git's transport helper would keep the pipes open. */
function end({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(-pid);
  } catch {
    // It has ended by itself.
  }
}

/** Notes the transfers that are under way. The function that is returned ends those that still are. */
export function markTransfers(): () => void {
  const marked = [...transfers];
  return () => marked.filter((child) => transfers.has(child)).forEach(end);
}

async function outputOf(child: ChildProcess, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of child.stdout as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size <= limit) continue;
    end(child);
    break;
  }
  return Buffer.concat(chunks);
}

export class Git {
  readonly objects = new GitObjects((args) => this.start(args));

  constructor(
    readonly dir: string,
    private readonly env: Env = {},
    private readonly settings: Settings = SAFE_SETTINGS,
    private readonly answers = new Map<string, Promise<string>>(),
  ) {}

  with(env: Env, dir = this.dir): Git {
    return new Git(dir, { ...this.env, ...env }, this.settings, dir === this.dir ? this.answers : undefined);
  }

  configured(settings: Settings): Git {
    return new Git(this.dir, this.env, [...this.settings, ...settings]);
  }

  /** The header travels in the environment, where no other user's process list shows it. */
  authorizedFor({ url, authorization }: Remote): Git {
    if (!authorization) return this;
    const key = `http.${url}.extraHeader`;
    // The empty value drops the header that a checkout step may have stored.
    return this.configured([
      [key, ''],
      [key, `Authorization: ${authorization}`],
    ]);
  }

  private start(args: string[]): ChildProcessWithoutNullStreams {
    const env: Env = { ...process.env, GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C', ...this.env };
    let count = Number(env.GIT_CONFIG_COUNT ?? 0);
    for (const [key, value] of this.settings) {
      env[`GIT_CONFIG_KEY_${count}`] = key;
      env[`GIT_CONFIG_VALUE_${count++}`] = value;
    }
    env.GIT_CONFIG_COUNT = String(count);
    // Detached, so that Ctrl-C cannot kill the commit that saves the work.
    const child = spawn('git', args, { cwd: this.dir, env, detached: true });
    child.stdin.on('error', () => {});
    return child;
  }

  async attempt(args: string[], input?: string | Buffer, limit = Number.POSITIVE_INFINITY): Promise<GitResult> {
    const child = this.start(args);
    const timer = setTimeout(() => end(child), TIMEOUT_MS);
    if (['fetch', 'push', 'ls-remote'].includes(args[0] ?? '')) transfers.add(child);
    child.stdin.end(input);
    const [stdout, stderr, [code]] = await Promise.all([
      outputOf(child, limit),
      text(child.stderr),
      once(child, 'close'),
    ]).finally(() => {
      clearTimeout(timer);
      transfers.delete(child);
    });
    return { code: code ?? 1, stdout, stderr, isCut: stdout.length > limit };
  }

  async bytes(args: string[], input?: string | Buffer): Promise<Buffer> {
    const { code, stdout, stderr } = await this.attempt(args, input);
    if (code !== 0) throw failure(`git ${args[0]} failed: ${oneLine(stderr)}`, 'Mend that and run dx again.');
    return stdout;
  }

  /** The output without its last newline. */
  async run(args: string[], input?: string | Buffer): Promise<string> {
    return (await this.bytes(args, input)).toString().replace(/\n$/, '');
  }

  /** Like `run`, for what stays the same throughout a job. */
  fact(args: string[]): Promise<string> {
    return memo(this.answers, args.join('\0'), () => this.run(args));
  }

  /** For questions whose answer may be "no": the output, or undefined on a non-zero exit. */
  async ask(args: string[]): Promise<string | undefined> {
    const { code, stdout } = await this.attempt(args);
    return code === 0 ? stdout.toString().trim() : undefined;
  }
}

/** The `.git` folder that all worktrees of the repository share. */
export const commonDirOf = async (git: Git): Promise<string> =>
  resolve(git.dir, await git.fact(['rev-parse', '--git-common-dir']));

export async function openRepository(dir: string): Promise<Git> {
  const { code, stdout, stderr } = await new Git(dir).attempt(['rev-parse', '--show-toplevel']).catch(() => {
    throw failure(`git cannot be started in ${dir}.`, 'Install git 2.38 or later.');
  });
  if (code === 0) return new Git(stdout.toString().trim());
  throw failure(
    `${dir} is not in a git repository (${oneLine(stderr)}).`,
    'Run dx inside one; in a workflow or pipeline, check the repository out first.',
  );
}
