import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { Git } from '../../src/workspace/git.ts';
import { temporaryFolder } from '../e2e/rig/process.ts';

test('reads objects of any size side by side, and those written after it began', async () => {
  const git = new Git(temporaryFolder());
  await git.run(['init', '--quiet']);
  expect(await git.objects.info('HEAD:a file')).toBeUndefined();
  const contents = [0, 1, 65_535, 65_536, 3_000_000].map((size) => randomBytes(size));
  const oids = await Promise.all(contents.map((bytes) => git.run(['hash-object', '-w', '--stdin'], bytes)));

  const read = await Promise.all(oids.map((oid) => git.objects.read(oid)));
  expect(read.map((bytes, index) => bytes.equals(contents[index]))).not.toContain(false);
  expect(await git.objects.info(oids[4])).toMatchObject({ oid: oids[4], size: 3_000_000 });
  await expect(git.objects.read('1'.repeat(40))).rejects.toThrow('git has no object');
});

test("gives git's own complaint, and starts it again for the next question", async () => {
  const git = new Git(temporaryFolder(), { GIT_CEILING_DIRECTORIES: '/' });
  await expect(git.objects.info('HEAD')).rejects.toThrow('not a git repository');
  await git.run(['init', '--quiet']);
  expect(await git.objects.info('HEAD')).toBeUndefined();
});

test.each(['sha1', 'sha256'])('lists the folders of a %s tree, whatever their names', async (format) => {
  const git = new Git(temporaryFolder());
  await git.run(['init', '--quiet', `--object-format=${format}`]);
  const blob = await git.run(['hash-object', '-w', '--stdin'], 'text');
  const folder = await git.run(['mktree'], `100644 blob ${blob}\tfile\n`);
  const names = ['1 a b', '2-größe', '3\n40000 x'];
  const entries = [...names.map((name) => `040000 tree ${folder}\t${name}`), `120000 blob ${blob}\t2-link`];
  const tree = await git.run(['mktree', '-z'], `${entries.join('\0')}\0`);

  expect(await git.objects.foldersIn(tree)).toEqual(names.map((name) => ({ name, oid: folder })));
  for (const name of ['2-link', 'absent', '3\n40000 x'])
    expect(await git.objects.foldersIn(`${tree}:${name}`)).toEqual([]);
});
