import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from '../workspace/git.ts';
import { isTurnedOn } from '../workspace/git-config.ts';
import type { ChangedEntry } from '../workspace/trees.ts';

export interface CommitSpec {
  branch: string;
  parent: string;
  /** A second parent. */
  merges?: string;
  /** `Name <address>`. */
  identity: string;
  message: string;
  code: ChangedEntry[];
  /** The folder is replaced by exactly these files. */
  folder: string;
  files: Map<string, Buffer>;
}

const quoted = (path: string | Buffer): string =>
  `"${[...Buffer.from(path)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('')}"`;
const data = (bytes: Buffer): Buffer[] => [Buffer.from(`data ${bytes.length}\n`), bytes, Buffer.from('\n')];

const signs = (git: Git): Promise<boolean> => isTurnedOn(git, 'commit.gpgSign');

/** The key is kept in the job's scratch folder, which the sandbox does not show. */
export async function signingWith(git: Git, key: string | undefined, scratch: string): Promise<Git> {
  if (!key) return git;
  const file = join(scratch, 'signing-key');
  await writeFile(file, `${key.replace(/\r\n/g, '\n')}\n`, { mode: 0o600 });
  return git.configured([
    ['commit.gpgSign', 'true'],
    ['gpg.format', 'ssh'],
    ['user.signingKey', file],
  ]);
}

export interface TreeCommit extends Pick<CommitSpec, 'branch' | 'identity' | 'message'> {
  tree: string;
  parents: string[];
  /** Where the branch must be now. */
  replaces: string;
}

/** Makes a commit that no branch holds yet, signed if git is set to sign. */
export async function commitObject(
  git: Git,
  { identity, message, tree, parents }: Omit<TreeCommit, 'branch' | 'replaces'>,
): Promise<string> {
  const [, name = '', address = ''] = /^(.*) <(.*)>$/.exec(identity) ?? [];
  const author = git.configured([
    ['user.name', name],
    ['user.email', address],
  ]);
  const flags = [...((await signs(git)) ? ['-S'] : []), ...parents.flatMap((parent) => ['-p', parent])];
  return author.run(['commit-tree', ...flags, tree], message);
}

/** Commits a finished tree, and moves the branch to it. */
export async function commitTree(
  git: Git,
  { branch, identity, message, tree, parents, replaces }: TreeCommit,
): Promise<string> {
  const made = await commitObject(git, { identity, message, tree, parents });
  await git.run(['update-ref', `refs/heads/${branch}`, made, replaces]);
  return made;
}

/** Commits without an index or a working folder, so that it never waits for a writer. Resolves to the commit. */
export async function commit(git: Git, spec: CommitSpec): Promise<string> {
  const code = spec.code.toSorted((a, b) => Number(b.kind === 'deleted') - Number(a.kind === 'deleted'));
  const stream = [
    `commit refs/heads/${spec.branch}\nmark :1\ncommitter ${spec.identity} now\n`,
    ...data(Buffer.from(spec.message)),
    `from ${spec.parent}\n`,
    spec.merges ? `merge ${spec.merges}\n` : '',
    ...code.map(({ kind, mode, oid, pathBytes: path }) =>
      kind === 'deleted' ? `D ${quoted(path)}\n` : `M ${mode} ${oid} ${quoted(path)}\n`,
    ),
    `D ${quoted(spec.folder)}\n`,
    ...[...spec.files].flatMap(([name, bytes]) => [
      `M 100644 inline ${quoted(`${spec.folder}/${name}`)}\n`,
      ...data(bytes),
    ]),
    '\nget-mark :1\ndone\n',
  ];
  const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
  const made = await git.run(['fast-import', '--quiet', '--done', '--date-format=now'], input);
  // fast-import cannot sign, so a signed twin takes the commit's place.
  return (await signs(git))
    ? commitTree(git, {
        ...spec,
        tree: `${made}^{tree}`,
        parents: [spec.parent, spec.merges ?? []].flat(),
        replaces: made,
      })
    : made;
}

/** The user's own identity where git has one. */
export async function identityOf(git: Git): Promise<string> {
  const ident = await git.fact(['-c', 'user.useConfigOnly=true', 'var', 'GIT_COMMITTER_IDENT']).catch(() => undefined);
  return ident?.replace(/>[^>]*$/, '>') ?? 'dx <dx@localhost>';
}
