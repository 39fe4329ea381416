import { afterEach, expect, test, vi } from 'vitest';
import { runToEnd } from '../../src/entry/run-to-end.ts';

afterEach(() => {
  process.exitCode = undefined;
  vi.restoreAllMocks();
});

test.each([
  ['never settles', () => new Promise(() => {}), 1],
  ['ends', async () => {}, undefined],
])('the exit code tells when the work %s', async (_, work, code) => {
  const complaints = vi.spyOn(console, 'error').mockImplementation(() => {});
  runToEnd(work);
  await new Promise(setImmediate);
  process.emit('beforeExit', 0);
  expect(process.exitCode).toBe(code);
  expect(complaints).toHaveBeenCalledTimes(code ?? 0);
});
