import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { BugRecord, FixRecord, Learning, Memory } from '../domain/learning.ts';
import { textUnder } from '../domain/markdown.ts';
import { listUnder } from '../domain/markdown-lists.ts';
import { ellipsis, oneLine } from '../domain/text.ts';
import type { FixAttempt } from '../engine/repair.ts';
import { patternOf } from '../knowledge/fix-patterns.ts';
import { TRIAGE_TASK } from './bugs/documents.ts';
import type { Context } from './context.ts';
import { EXPLAIN, RESEARCH } from './documents.ts';

const MOST_PATHS = 50;
const MOST_DECISIONS = 8;

const short = (text: string): string => ellipsis(oneLine(text), 400);

const problemSchema = z.object({ summary: z.string(), detail: z.string() });

/** Plan validation and the like give their problems as lines of text. */
const patternFor = (taskId: string, problem: unknown): string =>
  patternOf(taskId, problemSchema.safeParse(problem).data ?? { summary: String([problem].flat()[0]), detail: '' });

function fixRecordOf({ run, item }: Context, { taskId, problem, checked }: FixAttempt, at: string): FixRecord {
  const pattern = patternFor(taskId, problem);
  const lesson = run.state.tasks[taskId]?.result;
  let result: FixRecord['result'] = 'unclear';
  if (checked && checked.left === undefined) result = 'success';
  else if (checked && patternFor(taskId, checked.left) === pattern) result = 'failure';
  return {
    ...{ id: randomUUID(), at, item: item.reference, pattern, result },
    lesson: typeof lesson === 'string' ? short(lesson) : undefined,
  };
}

/** The memory agent. The run's documents already hold its decisions, so it needs no model. */
async function memoryOf({ run, item, workspace }: Context, fixes: FixRecord[], at: string): Promise<Memory> {
  const { state, store } = run;
  const [explain = '', research = ''] = [run.read(EXPLAIN), run.read(RESEARCH)];
  const changed = await workspace.trees.entries({ from: store.baseTree, to: store.codeTree });
  const planned = listUnder(research, 'Files to change').map((place) => place.replace(/`|:\d.*/g, '').trim());
  const decisions = [
    textUnder(research, 'Approach'),
    ...listUnder(explain, 'Assumptions'),
    ...fixes.flatMap(({ result, lesson }) => (result === 'success' && lesson) || []),
  ];
  const isDone = state.status === 'done';
  return {
    ...{ id: state.branch, at, item: item.reference, title: short(item.title) },
    ...{ status: state.status, reason: short(state.reason), pullRequest: state.pullRequest },
    paths: [...new Set([...changed.map(({ path }) => path), ...(isDone && changed[0] ? [] : planned)])].slice(
      0,
      MOST_PATHS,
    ),
    decisions: decisions.filter(Boolean).slice(0, MOST_DECISIONS).map(short),
  };
}

function bugRecordsOf({ run, item }: Context, at: string): BugRecord[] {
  const found = z
    .object({ component: z.string(), severity: z.string() })
    .safeParse(run.state.tasks[TRIAGE_TASK]?.result);
  return found.success ? [{ id: item.id, at, title: short(item.title), ...found.data }] : [];
}

/** What this job has to add to the learning branch, however it ended. */
export async function lessonsOf(context: Context): Promise<Learning> {
  const at = new Date().toISOString();
  const fixes = context.run.attempts.map((attempt) => fixRecordOf(context, attempt, at));
  const memory = await memoryOf(context, fixes, at);
  return { fixes, bugs: bugRecordsOf(context, at), memory: memory.paths.length > 0 ? [memory] : [] };
}
