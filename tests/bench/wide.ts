import { errandFor } from '../../src/domain/errands.ts';
import { delegateFileOf, withDelegateFile } from '../e2e/rig/delegation.ts';
import type { Finished } from '../e2e/rig/process.ts';
import { startTwoRepositories } from '../e2e/rig/two-repositories.ts';
import { startAzure } from '../fakes/azure.ts';
import { ENTRIES, ENTRY_NAMES, type EntryName, probed } from './entries.ts';
import { printTable, shown } from './figures.ts';
import { measure, type Trial, wallOf } from './measure.ts';
import { onTestFinished, tidily } from './outside-vitest.ts';
import { sampleProject } from './sample.ts';
import { COMMANDS } from './wide-commands.ts';
import { ticketOf, workloadNamed } from './workloads.ts';

const SIZES = [1, 10];
const BACKLOG = 20;

const ONE_STEP_PLAN = `### Step 1: Record payments against invoices
**Files:** \`src/payments.js\`, \`src/app.js\`, \`test/payments.test.js\`
**What:** Meet the first acceptance criterion.
**Test:** \`node --test test/payments.test.js\`
`;

const [fix, story, bug] = ['fix', 'five-steps', 'bug'].map(workloadNamed);

const COORDINATORS: (Omit<Trial, 'entry' | 'scale'> & { label: string })[] = [
  { label: 'dx-agent-all', workload: fix },
  { label: 'dx-req', workload: story },
  { label: 'dx-step-all', workload: story, files: { '.ai/specs/1-payments/implement.md': ONE_STEP_PLAN } },
  { label: 'dx-bug-all', workload: bug },
  { label: 'dx-bug-triage', workload: bug },
  { label: 'dx-bug-select', workload: bug },
  { label: 'dx-bug-digest', workload: bug },
  { label: 'dx-delegate', workload: fix, status: 'skipped' },
  { label: 'dx-pickup', workload: fix },
  { label: 'dx-doctor', workload: fix, answer: () => [{ text: 'OK' }] },
];

async function atEachSize(time: (size: number) => Promise<number>): Promise<string> {
  const times: string[] = [];
  for (const size of SIZES) times.push(shown.ms(await time(size)));
  return times.join(' / ');
}

async function timed(name: string, work: () => Promise<Finished>): Promise<number> {
  const start = performance.now();
  const { code, log } = await work();
  if (code !== 0) throw new Error(`${name} failed.\n${log}`);
  return performance.now() - start;
}

async function timeQueueing(): Promise<number> {
  const world = await startTwoRepositories(false);
  const prepare = withDelegateFile(delegateFileOf(await world.label()));
  const inputs = { coordinator: 'dx-delegate', 'github-token': world.delegateToken };
  return timed('dx-delegate', () => world.fire('workflow_run', {}, { prepare, inputs }));
}

/** With the code on GitHub, Boards needs a setting and a token of its own. */
async function timePickupFromGitHub(entry: EntryName, size: number): Promise<number> {
  const azure = await startAzure();
  onTestFinished(() => azure.close());
  for (let id = 1; id <= BACKLOG * size; id++)
    azure.addItem({ id, title: `Bug ${id}`, type: 'Bug', tags: ['dx-bug-all'] });
  const boards = { url: `${azure.collectionUrl}/Shop`, starters: [azure.developer.uniqueName] };
  const token = azure.addPersonalToken(azure.developer, ['vso.work_write']);
  const files = { ...sampleProject(size), '.ai/config.yaml': JSON.stringify({ boards }) };
  const inputs: Record<string, string> = entry === 'action' ? { coordinator: 'dx-pickup', 'tracker-token': token } : {};
  const job = { label: 'dx-pickup', files, ticket: ticketOf(fix), modelUrl: azure.server.url, inputs };
  const ended = await probed((env) => ENTRIES[entry](job, { ...env, AZURE_DEVOPS_EXT_PAT: token }));
  if (!ended.log.includes(`picked up ${BACKLOG} work items`)) throw new Error(`dx-pickup failed.\n${ended.log}`);
  return wallOf(ended);
}

/** Times coordinators and commands, with a model that answers at once, at the usual size and at ten times it. */
export async function goWide(): Promise<void> {
  const rows: string[][] = [];
  for (const trial of COORDINATORS) {
    const cells: string[] = [];
    for (const entry of ENTRY_NAMES) {
      const inputs = entry === 'action' && errandFor(trial.label) ? { coordinator: trial.label } : undefined;
      const time = async (size: number) =>
        trial.label === 'dx-pickup' && entry !== 'task'
          ? tidily(() => timePickupFromGitHub(entry, size))
          : wallOf(await measure({ ...trial, entry, scale: 0, size, backlog: BACKLOG * size, inputs }));
      cells.push(await atEachSize(time));
    }
    rows.push([`\`${trial.label}\``, ...cells]);
  }
  rows.push(['`dx-delegate`, with one target', shown.ms(await tidily(timeQueueing)), '', '']);
  printTable('Coordinators: usual size / ten times', ['', 'Action', 'Task', 'Command'], rows);

  const commands: string[][] = [];
  for (const [name, input, stage] of COMMANDS) {
    const time = (size: number) => tidily(async () => timed(`dx ${name}`, await stage(size)));
    commands.push([`\`dx ${name}\``, input, await atEachSize(time)]);
  }
  printTable('Commands', ['', 'Usual size', 'That / ten times'], commands);
}
