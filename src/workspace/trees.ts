import { randomUUID } from 'node:crypto';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { memo } from '../domain/memo.ts';
import { SPECS_DIR } from '../domain/paths.ts';
import type { CodeChange } from '../domain/store.ts';
import { decode } from '../domain/text.ts';
import type { Change, FileChange } from '../domain/tree.ts';
import { type Git, splitNul } from './git.ts';
import { GitTree } from './git-tree.ts';
import type { SecretScanner } from './secrets.ts';

export interface ChangedEntry extends FileChange {
  /** The new mode and object, or zeros for a deletion. */
  mode: string;
  oid: string;
  /** The object that the path had before. */
  oldOid: string;
  /** The path exactly as git has it, which need not be UTF-8. */
  pathBytes: Buffer;
}

export interface SecretPlace {
  path: string;
  line: number;
  kind: string;
}

/** Hosts refuse a push with a file of 100 MB, and with it every later checkpoint. */
const FILE_LIMIT_MB = 50;
const LFS_POINTER = 'version https://git-lfs.github.com/spec/';
const LARGEST_LFS_POINTER = 1024;

const hasContent = ({ kind, mode }: ChangedEntry): boolean => kind !== 'deleted' && !mode.startsWith('160');

const KINDS: Record<string, FileChange['kind']> = { A: 'added', D: 'deleted' };

/** Compares and combines trees in git's object store, without touching any working folder. */
export class Trees {
  private readonly opened = new Map<string, GitTree>();
  private readonly compared = new Map<string, Promise<ChangedEntry[]>>();
  private readonly scanned = new Map<string, Promise<SecretPlace[]>>();
  private readonly judged = new Map<string, Promise<string | undefined>>();

  constructor(
    private readonly git: Git,
    private readonly scratch: string,
  ) {}

  at(id: string): GitTree {
    return this.keep(this.opened.get(id) ?? new GitTree(this.git, id));
  }

  private keep(tree: GitTree): GitTree {
    this.opened.delete(tree.id);
    this.opened.set(tree.id, tree);
    // A listing of a large repository is megabytes, so only the most recent are kept.
    if (this.opened.size > 3) this.opened.delete(this.opened.keys().next().value as string);
    return tree;
  }

  private async indexOf(tree: string): Promise<Git> {
    const git = this.git.with({ GIT_INDEX_FILE: join(this.scratch, `${randomUUID()}.index`) });
    await git.run(['read-tree', tree]);
    return git;
  }

  /** The commit's tree less the specs, so that a checkpoint does not count as a change of the code. */
  async codeOf(commit: string): Promise<string> {
    const code = await this.withoutSpecs(commit);
    const whole = this.opened.get(commit);
    if (whole && !this.opened.has(code)) this.keep(whole.without(SPECS_DIR, code));
    return code;
  }

  private async withoutSpecs(commit: string): Promise<string> {
    const { objects } = this.git;
    const [tree, specs] = await Promise.all([objects.info(`${commit}^{tree}`), objects.info(`${commit}:${SPECS_DIR}`)]);
    if (tree && !specs) return tree.oid;
    const index = await this.indexOf(commit);
    await index.run(['rm', '-rfq', '--cached', '--sparse', '--', SPECS_DIR]);
    return index.run(['write-tree']);
  }

  /** Both sides are object ids, not names that could move, so the answer is kept. */
  async entries(change: CodeChange): Promise<ChangedEntry[]> {
    return change.from === change.to
      ? []
      : memo(this.compared, `${change.from} ${change.to}`, () => this.compare(change));
  }

  private async compare({ from, to }: CodeChange): Promise<ChangedEntry[]> {
    const fields = splitNul((await this.git.bytes(['diff-tree', '-r', '-z', from, to])).toString('latin1'));
    return Array.from({ length: fields.length / 2 }, (_, index) => {
      const [, mode = '', oldOid = '', oid = '', status = ''] = (fields[2 * index] as string).split(' ');
      const pathBytes = Buffer.from(fields[2 * index + 1] as string, 'latin1');
      return { path: pathBytes.toString(), pathBytes, kind: KINDS[status] ?? 'modified', mode, oid, oldOid };
    });
  }

  async change(change: CodeChange): Promise<Change> {
    return { before: this.at(change.from), after: this.at(change.to), files: await this.entries(change) };
  }

  /** A diff for reading. `--text` stops a `.gitattributes` entry from hiding a source file; true binaries are named only. */
  async diff({ from, to }: CodeChange, context: number): Promise<string[]> {
    const patch = await this.git.bytes(['diff-tree', '-p', '-M', '--text', `-U${context}`, from, to]);
    return decode(patch)
      .split(/^(?=diff --git )/m)
      .filter(Boolean)
      .map((file) => (file.includes('\0') ? `${file.slice(0, file.indexOf('\n'))}\nA binary file.\n` : file))
      .map((file) => file.replace(/^index \w+\.\.\w+.*\n/m, ''));
  }

  /** A diff for `apply`. */
  patch({ from, to }: CodeChange): Promise<Buffer> {
    return this.git.bytes(['diff-tree', '-p', '--binary', '--full-index', from, to]);
  }

  /** The tree with the patch merged in, or undefined on a conflict. */
  async apply(tree: string, patch: Buffer): Promise<string | undefined> {
    // Where both sides add a file, git checks it out despite `--cached`, so it gets a folder of its own for that.
    const [index, gitDir, folder] = await Promise.all([
      this.indexOf(tree),
      this.git.run(['rev-parse', '--absolute-git-dir']),
      mkdtemp(join(this.scratch, 'apply-')),
    ]);
    const { code } = await index
      .with({ GIT_DIR: gitDir, GIT_WORK_TREE: folder }, folder)
      .attempt(['apply', '--cached', '--3way', '--whitespace=nowarn', '--allow-empty'], patch);
    return code === 0 ? index.run(['write-tree']) : undefined;
  }

  /** The tree with a change merged in, or undefined on a conflict. */
  async onto(tree: string, change: CodeChange): Promise<string | undefined> {
    return change.from === tree ? change.to : this.apply(tree, await this.patch(change));
  }

  /** The files of the change that a push could not deliver. One that was only moved is on the remote already. */
  async undeliverableIn(change: CodeChange): Promise<{ path: string; why: string }[]> {
    const entries = await this.entries(change);
    const old = new Set(entries.map(({ oldOid }) => oldOid));
    const found = [];
    for (const { path, oid } of entries.filter((entry) => hasContent(entry) && !old.has(entry.oid))) {
      const why = await memo(this.judged, oid, () => this.obstacleIn(oid));
      if (why) found.push({ path, why });
    }
    return found;
  }

  private async obstacleIn(oid: string): Promise<string | undefined> {
    const { objects } = this.git;
    const size = (await objects.info(oid))?.size ?? 0;
    if (size > FILE_LIMIT_MB * 1e6) return `it is over ${FILE_LIMIT_MB} MB`;
    const isPointer = size < LARGEST_LFS_POINTER && (await objects.read(oid)).toString().startsWith(LFS_POINTER);
    return isPointer ? 'it belongs in Git LFS, to which dx does not upload' : undefined;
  }

  /** Secrets that the change brings in, in files or in their names. Those that were there before are not its doing. */
  async secretsIn(change: CodeChange, scanner: SecretScanner): Promise<SecretPlace[]> {
    const places: SecretPlace[] = [];
    for (const entry of (await this.entries(change)).filter(hasContent)) {
      const key = `${change.from} ${entry.oid} ${entry.path}`;
      places.push(...(await memo(this.scanned, key, () => this.scan(entry, change.from, scanner))));
    }
    return places;
  }

  private async scan({ path, kind, oid }: ChangedEntry, from: string, scanner: SecretScanner): Promise<SecretPlace[]> {
    const text = `${path}\n${decode(await this.git.objects.read(oid))}`;
    const found = await scanner.find(text);
    if (found.length === 0) return [];
    const lines = text.split('\n');
    const old = kind === 'added' ? [] : [path, ...((await this.at(from).read(path)) ?? '').split('\n')];
    // A key block's first line is the same in every key, so the next line must be old as well.
    const isOld = (line: number): boolean =>
      lines.slice(line - 1, lines[line - 1]?.includes('-----BEGIN') ? line + 1 : line).every((l) => old.includes(l));
    return found.filter(({ line }) => !isOld(line)).map(({ line, kind }) => ({ path, line: line - 1, kind }));
  }
}

export const describeSecrets = (places: SecretPlace[]): string =>
  places.map(({ path, line, kind }) => `${kind} in ${path}:${line}`).join('; ');
