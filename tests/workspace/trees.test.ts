import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Git } from '../../src/workspace/git.ts';
import { Trees } from '../../src/workspace/trees.ts';
import { temporaryFolder } from '../e2e/rig/process.ts';
import { git } from '../fakes/git-server.ts';

test("two changes that add the same file merge or conflict without touching the user's folder", async () => {
  const root = temporaryFolder();
  git(root, 'init', '--quiet');
  const empty = git(root, 'write-tree');
  const [one, other] = ['one\n', 'other\n'].map((text) => {
    writeFileSync(join(root, 'new.txt'), text);
    git(root, 'add', 'new.txt');
    rmSync(join(root, 'new.txt'));
    return git(root, 'write-tree');
  });
  const trees = new Trees(new Git(root), temporaryFolder());

  expect(await trees.onto(one, { from: empty, to: one })).toBe(one);
  expect(await trees.onto(other, { from: empty, to: one })).toBeUndefined();
  expect(readdirSync(root)).toEqual(['.git']);
});

test("a commit's code has no specs, also when it is listed from what was read of the commit", async () => {
  const root = temporaryFolder();
  git(root, 'init', '--quiet');
  const code = ['.ai/config.yaml', '.ai/specs.md', 'a.js'];
  for (const path of [...code, '.ai/specs/1-a/state.json']) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), path);
  }
  git(root, 'add', '--all');
  git(root, 'commit', '--quiet', '--message', 'Start');
  const commit = git(root, 'rev-parse', 'HEAD');
  const [fresh, used] = [1, 2].map(() => new Trees(new Git(root), temporaryFolder()));
  expect(await used.at(commit).paths()).toHaveLength(4);

  for (const trees of [fresh, used]) expect(await trees.at(await trees.codeOf(commit)).paths()).toEqual(code);
});
