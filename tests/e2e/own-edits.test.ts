import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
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

test.each(['host', 'model'] as const)(
  "a person's edit while dx waits for the %s stops the run, and is neither lost nor pushed",
  async (service) => {
    const { world, ended, text } = await writingMeanwhile('src/greet.js', service);
    expectStatus(ended, 'failed');
    expect(ended.log).toContain('src/greet.js was changed in the working tree while dx was running');
    expect(text).toBe(MINE);
    expect(world.read('src/greet.js')).not.toBe(MINE);
  },
);

test('a file that a person adds while the run is claimed stays theirs', async () => {
  const { world, ended, text } = await writingMeanwhile('notes.txt', 'host');
  expectStatus(ended, 'done');
  expect(text).toBe(MINE);
  expect(world.read('notes.txt')).toBeUndefined();
});
