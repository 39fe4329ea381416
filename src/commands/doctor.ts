import { randomUUID } from 'node:crypto';
import { requireModel } from '../agents/find-model.ts';
import type { Model } from '../agents/model.ts';
import { priceOf } from '../agents/prices.ts';
import { modelOf, roleOf } from '../agents/roles.ts';
import { commandsOf, Gates } from '../checks/gates.ts';
import { type Config, ROLES } from '../config/schema.ts';
import type { Log } from '../domain/console.ts';
import type { Probe } from '../domain/diagnosis.ts';
import type { Evidence } from '../domain/evidence.ts';
import { asStop, failure } from '../domain/stop.ts';
import type { Origin } from '../runs/origin.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface Patient {
  config: Config;
  apiKey: string | undefined;
  workspace: Workspace;
  origin: Origin | undefined;
  baseCommit: string;
  hostProbes: Probe[];
  log: Log;
}

export interface Diagnosis {
  name: string;
  isWell: boolean;
  /** What was seen, or the cause and the cure. */
  detail: string;
}

const { signal } = new AbortController();

/** The smallest real request, because only that shows a spend limit or a rule on data retention. */
function modelProbes({ config, apiKey, log }: Patient): Probe[] {
  const { models } = config;
  let model: Promise<Model> | undefined;
  return [...new Set(ROLES.map((role) => modelOf(roleOf(role, models), models)))].map((id) => ({
    name: `model ${id}`,
    async run() {
      priceOf(id, models.prices);
      model ??= requireModel(models, apiKey, log);
      const exchange = { signal, admit: async () => {}, started: () => {}, used: () => {} };
      await (await model).send(
        { model: id, max_tokens: 16, messages: [{ role: 'user', content: 'Say OK.' }] },
        exchange,
      );
      return 'it answers';
    },
  }));
}

function pushProbe({ origin, baseCommit }: Patient): Probe {
  return {
    name: 'push',
    async run() {
      await origin?.push(baseCommit, `feature/dx-doctor-${randomUUID().slice(0, 8)}`, ['--dry-run']);
      return origin ? 'the remote takes pushes' : 'there is no remote, so runs end with a local branch';
    },
  };
}

function gateProbe({ name, command, verdict, summary, detail }: Evidence, log: Log): Probe {
  return {
    name,
    async run() {
      if (verdict === 'passed') return `${command}: ${summary}`;
      if (verdict === 'absent' && name !== 'test') return summary;
      if (verdict === 'absent') throw failure('No test command was found.', 'Set build.test in .ai/config.yaml.');
      if (detail) log.info(detail);
      throw failure(
        `${command} does not pass here, before any change.`,
        `If it passes outside dx, install its toolchain or give the sandbox what it needs (docs/sandbox.md); else correct build.${name}.`,
      );
    },
  };
}

/** Runs every check, on the code and the config as they are in the folder. */
export async function diagnose(patient: Patient): Promise<Diagnosis[]> {
  const { config, workspace, log } = patient;
  const diagnoses: Diagnosis[] = [];
  async function examine({ name, run }: Probe): Promise<boolean> {
    const found = await run().then(
      (detail) => ({ name, isWell: true, detail }),
      (error: unknown) => ({ name, isWell: false, detail: asStop(error).message }),
    );
    diagnoses.push(found);
    log.info(`${found.isWell ? 'ok    ' : 'FAILED'} ${name}: ${found.detail}`);
    return found.isWell;
  }
  for (const probe of [...modelProbes(patient), pushProbe(patient), ...patient.hostProbes]) await examine(probe);

  const { sandbox, trees, root } = workspace;
  const sandboxProbe = {
    name: 'sandbox',
    run: () => sandbox.probe(signal).then(() => (sandbox.isOn ? 'it starts' : 'turned off')),
  };
  if (!(await examine(sandboxProbe))) return diagnoses;
  const tree = await workspace.open(await trees.codeOf('HEAD'), () => true);
  const commands = await commandsOf(config.build, trees.at(tree), root);
  const gates = new Gates({
    workspace,
    store: { baseTree: tree },
    build: config.build,
    commands,
    signal,
    log: { info: () => {} },
  });
  if (await examine({ name: 'set-up', run: () => gates.setUp().then(() => commands.setup ?? 'nothing to install') })) {
    for (const evidence of await workspace.alone(tree, (checkout) => gates.all(checkout)))
      await examine(gateProbe(evidence, log));
  }
  await workspace.close(tree);
  return diagnoses;
}
