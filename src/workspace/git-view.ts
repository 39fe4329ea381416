import { existsSync } from 'node:fs';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SPECS_DIR } from '../domain/paths.ts';
import { commonDirOf, type Git } from './git.ts';
import { OBJECTS_INSIDE } from './sandbox.ts';

const IDENTITY = {
  GIT_AUTHOR_NAME: 'dx',
  GIT_AUTHOR_EMAIL: 'dx@localhost',
  GIT_COMMITTER_NAME: 'dx',
  GIT_COMMITTER_EMAIL: 'dx@localhost',
};

/**
 * Fills `folder` with a throwaway `.git` for the sandbox. `git log` and `git diff` work in it, it has none of the
 * real one's credentials, and what is written to it is never read. Resolves to the folder of the real objects.
 */
export async function makeGitView(git: Git, folder: string, tree: string, index: string): Promise<string> {
  const [common, tags, head] = await Promise.all([
    commonDirOf(git),
    // Some builds take their version from `git describe`.
    git.fact(['for-each-ref', '--format=%(objectname) %(refname)', 'refs/tags']),
    git.with(IDENTITY).run(['commit-tree', '--no-gpg-sign', '-p', 'HEAD', '-m', 'Work so far', tree]),
    ...['objects/info', 'refs', 'info'].map((path) => mkdir(join(folder, path), { recursive: true })),
  ]);
  const files = {
    HEAD: `${head}\n`,
    config: '[user]\nname = dx\nemail = dx@localhost\n',
    'packed-refs': tags && `${tags}\n`,
    'info/exclude': `/${SPECS_DIR}/\n`,
    'objects/info/alternates': `${OBJECTS_INSIDE}\n`,
  };
  await Promise.all([
    ...Object.entries(files).map(([path, content]) => writeFile(join(folder, path), content)),
    copyFile(index, join(folder, 'index')),
    existsSync(join(common, 'shallow')) && copyFile(join(common, 'shallow'), join(folder, 'shallow')),
  ]);
  return join(common, 'objects');
}
