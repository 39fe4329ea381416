import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { marked } from 'marked';
import * as z from 'zod';
import { Agents } from '../agents/agents.ts';
import { ToolError } from '../agents/desk.ts';
import { findModel } from '../agents/find-model.ts';
import { webUrl } from '../config/browser.ts';
import type { Inputs } from '../config/inputs.ts';
import { loadConfig, parseSettings } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { BASELINE_FILE, type Baseline, type QaMode, VISUAL_QA_FILE } from '../config/visual-qa.ts';
import type { Log } from '../domain/console.ts';
import type { Meter } from '../domain/meter.ts';
import { newRunState } from '../domain/run-state.ts';
import { failure, messageOf, Stop } from '../domain/stop.ts';
import { decode, dollars, plural } from '../domain/text.ts';
import { Budget } from '../engine/budget.ts';
import type { Audit, Crawl } from '../integrations/browser/audit.ts';
import { auditApp, auditSite } from '../integrations/browser/index.ts';
import { answers, serveCommand } from '../integrations/browser/server.ts';
import { type AnyFault, describeFinding, findingsOf, seriousOf, tally } from '../phases/visual-qa/findings.ts';
import { askInspector, digestOf, lookAtChanged, opinionSchema } from '../phases/visual-qa/look.ts';
import { type Report, reportOf } from '../phases/visual-qa/report.ts';
import { DEFAULT_SETTINGS, jsonText, loadSetup } from '../phases/visual-qa/setup.ts';
import { Git, openRepository } from '../workspace/git.ts';
import { Sandbox } from '../workspace/sandbox.ts';
import { Trees } from '../workspace/trees.ts';
import { Workspace } from '../workspace/workspace.ts';

export interface VisualQaRequest {
  url?: string;
  mode?: QaMode;
  updatesBaseline: boolean;
  inputs: Inputs;
  log: Log;
  signal: AbortSignal;
}

const OUTPUT = '.ai/run-context/visual-qa';
const OPINIONS = `${OUTPUT}/opinions.json`;
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];
const HEAD = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Visual QA</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' file:; style-src 'unsafe-inline'">
<style>body { font: 16px/1.5 system-ui; max-width: 75rem; margin: 2rem auto; padding: 0 1rem }
h2 { border-top: 1px solid #ccc; padding-top: 1rem } strong { color: #b00020 } code { overflow-wrap: anywhere }
td { vertical-align: top } img { max-width: 100%; border: 1px solid #ccc }</style>`;

const readerIn =
  (root: string) =>
  (path: string): Promise<string | undefined> =>
    readFile(join(root, path)).then(decode, () => undefined);

/** Serves the folder as it is, uncommitted changes included. */
async function serveAndAudit(config: Config, crawl: Crawl, { inputs, signal, log }: VisualQaRequest): Promise<Audit> {
  log.info(`Starting ${serveCommand(config)}`);
  const git = await openRepository(process.cwd());
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'dx-')));
  try {
    const sandbox = new Sandbox(inputs.sandbox !== 'off', git.dir, scratch, config.sandbox);
    await sandbox.probe(signal);
    const workspace = new Workspace(git, new Trees(git, scratch), sandbox, scratch);
    const tree = await workspace.open(await workspace.trees.codeOf('HEAD'), () => false);
    return await workspace.alone(tree, (checkout) => auditApp({ checkout, config, signal }, crawl));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function audit(config: Config, crawl: Crawl, request: VisualQaRequest): Promise<Audit> {
  const { url = config.browser.url, signal } = request;
  if (url && (await answers(url))) return auditSite({ url, settings: config.browser, signal }, crawl);
  if (url && !(config.build.serve && LOOPBACK.includes(new URL(url).hostname)))
    throw failure(`Nothing answers at ${url}.`, 'Start the app, or set build.serve in .ai/config.yaml.');
  return serveAndAudit({ ...config, browser: { ...config.browser, url } }, crawl, request);
}

/** Adds what a model sees to `faults`. An opinion is kept for as long as its page looks the same. */
async function look(
  root: string,
  config: Config,
  { pages }: Audit,
  baseline: Baseline,
  faults: AnyFault[],
  { inputs, log, signal }: VisualQaRequest,
): Promise<void> {
  const model = await findModel(config.models, inputs['anthropic-api-key'], log);
  if (!model) throw new Error('ANTHROPIC_API_KEY is not set.');
  const agents = new Agents({ model, models: config.models, rules: '', signal });
  const item = { id: '', reference: '', title: '' };
  const state = newRunState({ item, coordinator: '', branch: '', base: '', specDir: '' });
  const budget = new Budget(state, config['max-cost']);
  const meter: Meter = { admit: async () => budget.check(), charge: (...usage) => budget.charge('', ...usage) };
  const desk = { tree: () => Promise.reject(new ToolError('There are no files. Judge from the pictures.')) };
  const stored = await readerIn(root)(OPINIONS);
  const before = await parseSettings(OPINIONS, stored, z.record(z.string(), opinionSchema));
  const opinions: typeof before = {};
  try {
    await lookAtChanged(pages, baseline, faults, async (page) => {
      const opinion = before[digestOf(page)] ?? (await askInspector(agents, desk, page, meter));
      opinions[digestOf(page)] = opinion;
      return opinion;
    });
  } finally {
    await writeFile(join(root, OPINIONS), jsonText({ ...before, ...opinions }));
    if (state.costUsd > 0) log.info(`The model's look cost ${dollars(state.costUsd)}.`);
  }
}

async function writeReport(folder: string, { markdown, pictures }: Report): Promise<string> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  for (const [name, bytes] of pictures) await writeFile(join(folder, name), bytes);
  await writeFile(join(folder, 'index.html'), `${HEAD}\n${await marked.parse(markdown)}`);
  return relative(process.cwd(), join(folder, 'index.html'));
}

/** `dx visual-qa`. It ends as `failed` on a serious finding that is not in the baseline. */
export async function visualQaCommand(request: VisualQaRequest): Promise<Stop> {
  const { url, log, signal } = request;
  if (url !== undefined && !webUrl.safeParse(url).success)
    throw failure(`--url cannot be "${url}".`, 'Give a URL that starts with http:// or https://.');
  const root = (await new Git(process.cwd()).ask(['rev-parse', '--show-toplevel'])) ?? process.cwd();
  const read = readerIn(root);
  const [config, { crawl, baseline }] = await Promise.all([
    loadConfig(read, request.inputs),
    loadSetup(read, request.mode),
  ]);
  const audited = await audit(config, crawl, request);
  if ((await read(VISUAL_QA_FILE)) === undefined) {
    await writeFile(join(root, VISUAL_QA_FILE), DEFAULT_SETTINGS);
    log.info(`Wrote the default settings to ${VISUAL_QA_FILE}.`);
  }
  await mkdir(join(root, OUTPUT), { recursive: true });
  await writeFile(join(root, OUTPUT, '.gitignore'), '*\n');

  const faults: AnyFault[] = [...audited.faults];
  // A new baseline needs the model's findings on unchanged pages too.
  const compared = request.updatesBaseline ? { ...baseline, pages: {} } : baseline;
  const notes = await look(root, config, audited, compared, faults, request).then(
    () => [],
    (error: unknown) => [`The model's look at the screenshots was left out: ${messageOf(error)}`],
  );
  signal.throwIfAborted();
  let findings = findingsOf(faults, baseline);
  if (request.updatesBaseline) {
    const hasLooked = notes.length === 0;
    const unjudged = hasLooked ? [] : baseline.findings.filter((key) => key.split(' ')[1] === 'appearance');
    const accepted: Baseline = {
      findings: [...new Set([...findings.map(({ key }) => key), ...unjudged])].toSorted(),
      pages: hasLooked ? Object.fromEntries(audited.pages.map((page) => [page.path, digestOf(page)])) : baseline.pages,
    };
    await writeFile(join(root, BASELINE_FILE), jsonText(accepted));
    log.info(`Wrote ${plural(accepted.findings.length, 'finding')} to ${BASELINE_FILE}.`);
    findings = findingsOf(faults, accepted);
  }

  const report = await writeReport(
    join(root, OUTPUT, 'report'),
    reportOf(audited, findings, notes, Number.POSITIVE_INFINITY),
  );
  const serious = seriousOf(findings);
  for (const line of [...serious.map(describeFinding), ...notes]) log.info(line);
  const summary = `${tally(audited, findings)}. The report is ${report}.`;
  return serious.length > 0
    ? failure(summary, 'Mend them, or accept them with --update-baseline.')
    : new Stop('done', summary);
}
