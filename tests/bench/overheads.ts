import { ENTRY_NAMES, type EntryName } from './entries.ts';
import { median, sum } from './figures.ts';
import { type Measured, measure, type Trial, wallOf } from './measure.ts';
import { play } from './recording.ts';
import { workloadNamed } from './workloads.ts';

const REPEATS = 11;
const IDLE_TURNS = 60;

export interface Overheads {
  startMs: [EntryName, number][];
  notForUs: { ms: number; requests: number };
  perTurnMs: number;
}

async function repeated(trial: Trial): Promise<Measured[]> {
  const runs: Measured[] = [];
  while (runs.length < REPEATS) runs.push(await measure(trial));
  return runs;
}

export const startOf = ({ turns, probe }: Measured): number => turns[0].start - probe.start;

/** The researcher first calls a tool that does not exist, again and again: a whole turn, with no tool to wait for. */
async function timePerTurn(): Promise<number> {
  const workload = workloadNamed('five-steps');
  const recorded = play({ name: workload.name });
  const { turns } = await measure({
    ...{ workload, entry: 'action', scale: 0, inputs: { until: 'requirements' } },
    answer: (conversation, call) =>
      conversation === 'scope' && call.turn < IDLE_TURNS
        ? [{ tool: 'nothing', input: { turn: call.turn } }]
        : recorded(conversation, call),
  });
  return median(turns.slice(1, IDLE_TURNS).map(({ start }, index) => start - turns[index].end));
}

export async function measureOverheads(): Promise<Overheads> {
  const small = { workload: workloadNamed('fix'), scale: 0 };
  const startMs: Overheads['startMs'] = [];
  for (const entry of ENTRY_NAMES) {
    // The cap ends the job after one request, and changes nothing before it.
    const runs = await repeated({ ...small, entry, inputs: { 'max-cost': '0.001' }, status: 'exhausted' });
    startMs.push([entry, median(runs.map(startOf))]);
  }
  const skips = await repeated({ ...small, entry: 'action', label: 'wontfix', status: 'skipped' });
  const requests = sum(skips.map(({ hostRequests, turns }) => hostRequests + turns.length));
  return { startMs, notForUs: { ms: median(skips.map(wallOf)), requests }, perTurnMs: await timePerTurn() };
}
