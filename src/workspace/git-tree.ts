import { isWithin } from '../domain/paths.ts';
import { decode } from '../domain/text.ts';
import type { Tree } from '../domain/tree.ts';
import { type Git, splitNul } from './git.ts';

type Listing = Map<string, { mode: string; oid: string }>;

const MOST_GREP_BYTES = 4 << 20;

/** A commit or a tree, read from git's objects: nothing outside it can be reached, not by a symlink either. */
export class GitTree implements Tree {
  constructor(
    private readonly git: Git,
    readonly id: string,
    private listing?: Promise<Listing>,
  ) {}

  /** The tree `id`, which is this one less `folder`, so that git need not list it again. */
  without(folder: string, id: string): GitTree {
    const rest = this.listing?.then((entries) => new Map([...entries].filter(([path]) => !isWithin(path, folder))));
    return new GitTree(this.git, id, rest);
  }

  private entries(): Promise<Listing> {
    this.listing ??= this.git.run(['ls-tree', '-r', '-z', this.id]).then(
      (output) =>
        new Map(
          splitNul(output).map((entry) => {
            const tab = entry.indexOf('\t');
            const [mode = '', , oid = ''] = entry.slice(0, tab).split(' ');
            return [entry.slice(tab + 1), { mode, oid }];
          }),
        ),
    );
    return this.listing;
  }

  private async withMode(prefix: string): Promise<string[]> {
    return [...(await this.entries())].filter(([, { mode }]) => mode.startsWith(prefix)).map(([path]) => path);
  }

  paths(): Promise<string[]> {
    return this.withMode('100');
  }

  submodules(): Promise<string[]> {
    return this.withMode('160');
  }

  async bytes(path: string): Promise<Buffer | undefined> {
    const entry = (await this.entries()).get(path);
    return entry?.mode.startsWith('100') ? this.git.objects.read(entry.oid) : undefined;
  }

  async read(path: string): Promise<string | undefined> {
    const bytes = await this.bytes(path);
    return bytes && decode(bytes);
  }

  /** Lines `path:line:text` that match a Perl-style regular expression, at most `perFile` from each file and a few megabytes in all. */
  async grep(pattern: string, scope: string | undefined, perFile: number): Promise<string[]> {
    const args = ['grep', '-InP', '--no-color', `--max-count=${perFile}`, '-e', pattern, this.id, '--', scope ?? '.'];
    const { code, stdout, stderr, isCut } = await this.git.attempt(args, undefined, MOST_GREP_BYTES);
    if (code > 1 && !isCut) throw new Error(stderr.trim());
    return decode(stdout)
      .split('\n')
      .filter(Boolean)
      .map((line) => line.slice(this.id.length + 1));
  }
}
