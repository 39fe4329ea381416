import { setFlagsFromString } from 'node:v8';

/** Loads fetch, and tunes V8 for a short job. */
export function tuneRuntime(): void {
  // First, because Node loads fetch from a code cache that V8 refuses once a flag has changed.
  new Headers();
  // fetch parses HTTP in WebAssembly. Optimising that code costs 30 MiB and more time than a job's few requests win back.
  setFlagsFromString('--no-wasm-dynamic-tiering');
  setFlagsFromString('--no-wasm-tier-up');
  // A job mostly waits, so a young generation that stays small costs it no time.
  setFlagsFromString('--semi-space-growth-factor=1');
}
