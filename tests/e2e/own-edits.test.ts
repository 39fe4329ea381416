import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git } from '../fakes/git-server.ts';
import { expectStatus, startWorld } from './rig/github.ts';

const MINE = '// mine\n';

/** Runs a story, and writes a file in its workspace when the first request to such a path arrives. */
async function writingMeanwhile(path: string, service: 'host' | 'model') {
  const world = await startWorld();
  const job = world.label();
  const file = join(job.workspace, path);
  const [server, moment] =
    service === 'host' ? [world.github.server, /git-receive-pack$/] : [world.model.server, /messages$/];
  server.fault = (request) => {
    if (!moment.test(request.path)) return undefined;
    server.fault = undefined;
    writeFileSync(file, MINE);
    return undefined;
  };
  return { world, ended: await job, text: readFileSync(file, 'utf8') };
}

test.each([
  ['src/greet.js', 'host'],
  ['src/greet.js', 'model'],
  ['test/stranger.test.js', 'host'],
  ['test/stranger.test.js', 'model'],
] as const)(
  'what a person writes to %s while dx waits for the %s stops the run, and is neither lost nor pushed',
  async (path, service) => {
    const { world, ended, text } = await writingMeanwhile(path, service);
    expectStatus(ended, 'failed');
    expect(ended.log).toContain(`${path} was changed in the working tree while dx was running`);
    expect(text).toBe(MINE);
    expect(world.read(path)).not.toBe(MINE);
  },
);

test("a file that only the checkout's own commit ignores is no part of the work, and no obstacle", async () => {
  const world = await startWorld();
  const prepare = (workspace: string): void => {
    writeFileSync(join(workspace, '.gitignore'), 'notes.txt\n');
    writeFileSync(join(workspace, 'notes.txt'), MINE);
    git(workspace, 'add', '.gitignore');
    git(workspace, 'commit', '--quiet', '--message', 'Ignore my notes');
  };
  const ended = await world.label('dx-agent-all', { prepare });
  expectStatus(ended, 'done');
  expect(readFileSync(join(ended.workspace, 'notes.txt'), 'utf8')).toBe(MINE);
  expect(world.read('notes.txt')).toBeUndefined();
});
