import type { Phase } from '../domain/coordinators.ts';
import { oneAtATime } from '../domain/in-turn.ts';
import type { Meter } from '../domain/meter.ts';
import type { RunState, TaskRecord } from '../domain/run-state.ts';
import type { RunStore } from '../domain/store.ts';
import { decode, digest } from '../domain/text.ts';
import type { Budget } from './budget.ts';
import type { FixAttempt } from './repair.ts';

export type TaskOutcome = 'created' | 'updated' | 'skipped';

export interface RunHooks {
  /** Looks for people's commands. `urgent` is set when the answer decides whether the run goes on. */
  listen(urgent: boolean): Promise<void>;
  /** Resolves once the job holds the run. Nothing is paid for before that. */
  claimed?(): Promise<void>;
  /** The state has changed. `task` is set when one has ended. */
  changed(task?: { id: string; outcome: TaskOutcome; costUsd: number }): void;
}

/** Editors change line endings and final newlines without anyone meaning to. */
const normalise = (text: string): string => `${text.replace(/\r\n/g, '\n').trimEnd()}\n`;

/** A series of remembered tasks. To resume is to call the same tasks again. */
export class Run {
  /** The repairs that this job has tried. */
  readonly attempts: FixAttempt[] = [];
  private readonly inTurn = oneAtATime();

  constructor(
    readonly state: RunState,
    readonly store: RunStore,
    readonly budget: Budget,
    readonly signal: AbortSignal,
    private readonly hooks: RunHooks,
  ) {}

  /** An id in the current round, whose repair bounds are its own. */
  inRound(id: string): string {
    return `round-${this.state.round}/${id}`;
  }

  async claimed(): Promise<void> {
    await this.hooks.claimed?.();
  }

  isDone(id: string): boolean {
    return this.state.tasks[id]?.status === 'done';
  }

  remembers(id: string, inputs: unknown): boolean {
    return this.isDone(id) && this.state.tasks[id]?.key === digest(inputs);
  }

  /** Forgets the tasks under a path, but not what they cost. */
  forget(path: string): void {
    for (const [id, task] of Object.entries(this.state.tasks)) if (id.startsWith(`${path}/`)) task.status = 'stopped';
  }

  enter(phase: Phase): void {
    this.update({ phase });
  }

  update(change: Partial<RunState>): void {
    Object.assign(this.state, change);
    this.hooks.changed();
  }

  /** Something that readers of the pull request should know. */
  note(text: string): void {
    if (!this.state.notes.includes(text)) this.update({ notes: [...this.state.notes, text] });
  }

  /** Does the work, unless it has been done with the same inputs. The result must be JSON. */
  async task<T>(id: string, inputs: unknown, work: (meter: Meter) => Promise<T>): Promise<T> {
    const before = this.state.tasks[id];
    if (before && this.remembers(id, inputs)) {
      this.hooks.changed({ id, outcome: 'skipped', costUsd: 0 });
      return before.result as T;
    }
    await this.hooks.listen(false);
    this.signal.throwIfAborted();
    const spent = before?.costUsd ?? 0;
    const record: TaskRecord = {
      status: 'running',
      key: digest(inputs),
      costUsd: spent,
      startedAt: new Date().toISOString(),
    };
    this.state.tasks[id] = record;
    this.hooks.changed();
    try {
      record.result = await work(this.meter(id));
      record.status = 'done';
    } finally {
      if (record.status !== 'done') record.status = 'stopped';
      record.endedAt = new Date().toISOString();
    }
    await this.store.save(`Record ${id}`);
    const outcome = before?.status === 'done' ? 'updated' : 'created';
    this.hooks.changed({ id, outcome, costUsd: record.costUsd - spent });
    return record.result as T;
  }

  private meter(id: string): Meter {
    return {
      admit: async () => {
        await this.claimed();
        if (this.budget.isSpent) await this.hooks.listen(true);
        this.signal.throwIfAborted();
        this.budget.check();
      },
      charge: (model, tokens, usd) => this.budget.charge(id, model, tokens, usd),
    };
  }

  read(name: string): string | undefined {
    const bytes = this.store.read(name);
    return bytes && decode(bytes);
  }

  /** Whether a person wrote or changed the document. */
  isEdited(name: string): boolean {
    const text = this.read(name);
    return text !== undefined && digest(normalise(text)) !== this.state.documents[name];
  }

  /** Writes a document, unless a person has edited it. Resolves to the text that counts. */
  async document(name: string, text: string): Promise<string> {
    if (!this.isEdited(name)) await this.revise(name, () => normalise(text));
    return normalise(this.read(name) ?? '');
  }

  /** Changes a document whoever wrote it, one change at a time. A person's document stays theirs. */
  revise(name: string, change: (text: string) => string): Promise<void> {
    return this.inTurn(async () => {
      const isOurs = !this.isEdited(name);
      await this.store.write(name, change(this.read(name) ?? ''), () => {
        if (isOurs) this.state.documents[name] = digest(normalise(this.read(name) ?? ''));
      });
    });
  }
}
