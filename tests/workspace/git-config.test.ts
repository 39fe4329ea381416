import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Git } from '../../src/workspace/git.ts';
import { afterSwitch, configOf, isTurnedOn } from '../../src/workspace/git-config.ts';
import { temporaryFolder } from '../e2e/rig/process.ts';
import { git } from '../fakes/git-server.ts';

function repositoryWith(config: string): string {
  const root = temporaryFolder();
  git(root, 'init', '--quiet');
  appendFileSync(join(root, '.git/config'), config);
  return root;
}

test.each(['', '=', '= Yes', '= ON', '= 2', '= 0', '= False', '= off', '= no', '= true\nisOn = false'])(
  'a switch spelled `isOn %s` is read as git reads it',
  async (spelling) => {
    const root = repositoryWith(`[Sample]\nisOn ${spelling}\n`);
    expect(String(await isTurnedOn(new Git(root), 'sample.isOn'))).toBe(git(root, 'config', '--bool', 'sample.isOn'));
  },
);

test("a value keeps its line breaks, and dx's own setting beats what was read before", async () => {
  const repository = new Git(repositoryWith('[sample]\ntext = "a\\nb"\n'));
  expect((await configOf(repository)).get('sample.text')).toBe('a\nb');
  expect(await isTurnedOn(repository, 'sample.isOn')).toBe(false);
  expect(await isTurnedOn(repository.configured([['sample.isOn', 'true']]), 'sample.isOn')).toBe(true);
});

test('a setting that only one branch has is seen after the switch to it', async () => {
  const root = repositoryWith('[includeIf "onbranch:feature/"]\npath = signing\n');
  appendFileSync(join(root, '.git/signing'), '[commit]\ngpgSign\n');
  const repository = new Git(root);
  expect(await isTurnedOn(repository, 'commit.gpgSign')).toBe(false);
  git(root, 'switch', '--quiet', '--create', 'feature/1-a');
  expect(await isTurnedOn(await afterSwitch(repository), 'commit.gpgSign')).toBe(true);
});
