import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, realpath } from 'node:fs/promises';
import { join, parse, resolve } from 'node:path';
import { Agents } from '../agents/agents.ts';
import { requireModel } from '../agents/find-model.ts';
import { serviceSecrets } from '../config/credentials.ts';
import { loadConfig } from '../config/load.ts';
import { extract } from '../coordinators/extract.ts';
import type { Log } from '../domain/console.ts';
import { newRunState, parseRunState, type RunState, STATE_FILE } from '../domain/run-state.ts';
import { asStop, failure, Stop } from '../domain/stop.ts';
import { decode, digest, dollars, slugOf } from '../domain/text.ts';
import { Budget } from '../engine/budget.ts';
import { Run } from '../engine/run.ts';
import { parseFields } from '../phases/extraction/fields.ts';
import { REPORT } from '../phases/extraction/report.ts';
import { isUrl, readLocal } from '../phases/extraction/sources.ts';
import { FolderStore } from '../runs/folder-store.ts';
import { SpecFolder } from '../runs/spec-folder.ts';
import { Git } from '../workspace/git.ts';
import { SecretScanner } from '../workspace/secrets.ts';
import { Trees } from '../workspace/trees.ts';

const COORDINATOR = 'dx-extract';
const MOST_SOURCES = 200;

export interface ExtractRequest {
  cwd: string;
  /** Files and URLs. */
  sources: string[];
  /** The schema's file. */
  schema: string;
  question?: string;
  /** The folder for the report and the state. */
  out?: string;
  maxCost?: number;
  apiKey: string | undefined;
  log: Log;
  signal: AbortSignal;
}

/** The folder is the extraction's own, so that no file of the user's is overwritten. */
async function openFolder(path: string, scanner: SecretScanner): Promise<{ folder: SpecFolder; state: RunState }> {
  await mkdir(path, { recursive: true });
  const stateFile = join(path, STATE_FILE);
  const stored = existsSync(stateFile) ? parseRunState(await readFile(stateFile, 'utf8'), stateFile) : undefined;
  if (stored?.coordinator !== COORDINATOR && (await readdir(path)).some((name) => !name.startsWith('.')))
    throw failure(`${path} holds other files.`, 'Give --out a new or empty folder.');
  const item = { id: 'extraction', reference: 'the extraction', title: 'Extraction' };
  const fresh = newRunState({ item, coordinator: COORDINATOR, branch: '', base: '', specDir: '.' });
  // After a finished extraction the results still count, but the cap starts afresh.
  const state = stored?.status === 'done' ? { ...fresh, tasks: stored.tasks } : (stored ?? fresh);
  return { folder: new SpecFolder(await realpath(path), '.', scanner), state: { ...state, notes: [] } };
}

/** Runs or resumes an extraction. It needs no repository, and throws a `Stop` unless it is done. */
export async function runExtraction(request: ExtractRequest): Promise<{ message: string; report: string }> {
  const { cwd, schema, question, apiKey, signal } = request;
  const names = [...new Set(request.sources)];
  if (names.length > MOST_SOURCES)
    throw failure(`${names.length} sources were given, and dx takes ${MOST_SOURCES}.`, 'Extract them in groups.');
  const onDisk = (path: string): Promise<string | undefined> =>
    readFile(resolve(cwd, path)).then(decode, () => undefined);
  const config = await loadConfig(onDisk, { 'max-cost': request.maxCost });
  const fields = await parseFields(schema, await readLocal(cwd, schema));
  const sources = [];
  for (const name of names) sources.push({ name, text: isUrl(name) ? undefined : await readLocal(cwd, name) });

  const scanner = new SecretScanner([apiKey ?? '', ...serviceSecrets(process.env)]);
  const log: Log = { info: (text) => request.log.info(scanner.mask(text)) };
  const model = await requireModel(config.models, apiKey, log);
  const agents = new Agents({ model, models: config.models, rules: '', signal });
  const out = request.out ?? `.ai/extractions/${slugOf(parse(schema).name) || 'report'}-${digest(names).slice(0, 6)}`;
  const { folder, state } = await openFolder(resolve(cwd, out), scanner);
  // No code ever lands, so git is never asked for a tree.
  const store = new FolderStore({
    state,
    folder,
    scanner,
    trees: new Trees(new Git(cwd), out),
    codeTree: '',
    baseTree: '',
  });
  const run = new Run(state, store, new Budget(state, config['max-cost']), signal, {
    listen: async () => {},
    changed: (task) => task && log.info(`${task.outcome.padEnd(7)} ${task.id} (${dollars(task.costUsd)})`),
  });
  try {
    const { report, tally } = await extract({ run, config, agents, log, scanner, fields, sources, question });
    state.status = 'done';
    return { message: `${tally} The report is ${join(out, REPORT)}.`, report: await scanner.redact(report) };
  } catch (error) {
    const { status, reason, next } = asStop(signal.aborted ? signal.reason : error);
    state.status = status;
    const usual = status === 'exhausted' ? 'Run it again with a higher cap to go on.' : 'Run it again to go on.';
    throw new Stop(status, await scanner.redact(reason), await scanner.redact(next || usual));
  } finally {
    await store.save('End the extraction');
  }
}
