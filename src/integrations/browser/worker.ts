// A bundle of its own, which runs in the sandbox: it waits for the app's server, and does one job in the browser.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { asStop } from '../../domain/stop.ts';
import { oneLine } from '../../domain/text.ts';
import { runJob } from './jobs.ts';
import type { Order } from './served.ts';
import { answers, ServerFailure } from './server.ts';

const PRINTED_ADDRESS = /http:\/\/(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):\d+[\w/-]*/g;

function serverLog(folder: string): string {
  const file = join(folder, 'serve.log');
  return existsSync(file) ? stripVTControlCharacters(readFileSync(file, 'utf8')) : '';
}

async function awaitServer({ settings, folder, port }: Order): Promise<string> {
  const seconds = settings['start-seconds'];
  for (const end = Date.now() + seconds * 1000; ; await sleep(100)) {
    const printed = (serverLog(folder).match(PRINTED_ADDRESS) ?? []).map((url) =>
      url.replace(/0\.0\.0\.0|\[::\]/, 'localhost'),
    );
    for (const url of settings.url ? [settings.url] : new Set([...printed, `http://localhost:${port}/`])) {
      if (await answers(url)) return url;
    }
    const hasFailed = existsSync(join(folder, 'failed'));
    if (!hasFailed && Date.now() < end) continue;
    const said = `(${oneLine(serverLog(folder)).slice(-600) || 'it printed nothing'})`;
    throw hasFailed
      ? new ServerFailure(`build.serve failed before it answered ${said}.`, 'Make the command start the app.')
      : new ServerFailure(
          `build.serve did not answer within ${seconds} seconds ${said}.`,
          'Set browser.url to its address, or raise browser.start-seconds.',
        );
  }
}

async function main(): Promise<void> {
  const order = (await json(process.stdin)) as Order;
  const { job, settings, folder } = order;
  const reply = await awaitServer(order)
    .then(async (url) => ({ result: await runJob(job, { url, settings, isBesideServer: true }) }))
    .catch((error: unknown) => {
      const { reason, next } = asStop(error);
      return { refusal: { reason, next, isServer: error instanceof ServerFailure } };
    });
  writeFileSync(join(folder, 'reply.json'), JSON.stringify(reply));
  process.exit(0);
}

void main();
