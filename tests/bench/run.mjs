// `npm run bench`: builds dx and the benchmark into a temporary folder, and runs it. See docs/performance.md.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'rolldown';
import { BUNDLING } from '../../scripts/bundling.mjs';

const args = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'dx-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
const [bundle, main, peer] = ['dist', 'main.mjs', 'peer'].map((name) => join(folder, name));

execFileSync(process.execPath, ['scripts/build.mjs', bundle], { stdio: 'inherit' });
await build({
  ...BUNDLING,
  input: 'tests/bench/main.ts',
  resolve: { alias: { vitest: resolve('tests/bench/outside-vitest.ts') } },
  output: { file: main, codeSplitting: false },
});

if (args.includes('--peer')) {
  execFileSync('npm', ['install', '--prefix', peer, '@anthropic-ai/claude-code'], { stdio: ['ignore', 2, 2] });
  args.push('--peer-at', join(peer, 'node_modules/.bin/claude'));
}
const isOnline = Object.values(networkInterfaces()).some((addresses) => addresses.some(({ internal }) => !internal));
const isolation = isOnline && args.some((arg) => arg.startsWith('--peer')) ? ['.ci/isolated'] : [];
const [program, ...rest] = [...isolation, 'env', `DX_BENCH_BUNDLE=${bundle}`, process.execPath, main, ...args];
process.exitCode = spawnSync(program, rest, { stdio: 'inherit' }).status ?? 1;
