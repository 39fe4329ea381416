import type { Model } from '../agents/model.ts';
import type { Inputs, OUTPUTS } from '../config/inputs.ts';
import type { Config } from '../config/schema.ts';
import type { Log, Prompter } from '../domain/console.ts';
import type { CoordinatorName } from '../domain/coordinators.ts';
import type { Forge, Tracker } from '../domain/hosts.ts';
import type { RunState } from '../domain/run-state.ts';
import type { Status } from '../domain/stop.ts';
import type { WorkItem } from '../domain/work-item.ts';
import type { Git } from '../workspace/git.ts';
import type { SecretScanner } from '../workspace/secrets.ts';
import type { Repository } from './prepare.ts';

/** What set a job off. */
export interface Trigger {
  /** Who must have the right to start runs. Absent where the host has already checked. */
  actor?: string;
  /** An outsider's comment is ignored, where their label is an error. */
  isComment?: boolean;
  /** When the actor acted, and the item's text as they saw it. */
  at?: string;
  approved?: { title: string; body: string };
  /** No person has looked at the item, so the text that the run has stored is used. */
  isContinuation?: boolean;
}

/** One request from any entry point, with all that differs between them. */
export interface Job {
  cwd: string;
  inputs: Inputs;
  /** Absent when a `/dx` comment takes up whatever ran before. */
  coordinator: CoordinatorName | undefined;
  forge(git: Git): Promise<Forge>;
  /** Only a tracker that needs the config waits for it. */
  tracker(forge: Forge, config: Config | Promise<Config>): Promise<Tracker>;
  /** Loads what reading the item will need. */
  preload?(): Promise<unknown>;
  /** The item's id, where it can be told before the item is read. That saves a fetch. */
  likelyId?: string;
  trigger: Trigger;
  /** For an event that does not say what is asked: reads that from the work item, or throws a `skipped`. */
  readRequest?(repository: Repository): Promise<Partial<Pick<Job, 'coordinator' | 'trigger'>>>;
  /** Absent at a terminal. */
  ci?: {
    jobId: string;
    url?: string;
    unpushable: string[];
    /** Starts another job on the same work. Absent where a schedule does that. */
    again?(forge: Forge, item: WorkItem): Promise<string>;
  };
  /** The credentials that this job holds. Nothing that leaves may contain them. */
  secrets: string[];
  log: Log;
  prompter?: Prompter;
  /** Is handed the state, which goes on changing, once the run is open. */
  watch?(state: RunState, git: Git, scanner: SecretScanner): Promise<void>;
  /** In place of the Anthropic API. */
  model?: Model;
}

export interface Outcome {
  status: Status;
  /** One line: the cause and the cure. */
  message: string;
  /** Markdown for the job summary. */
  summary: string;
  state?: RunState;
  /** The ids of the work items that the host's job matrix is to run. */
  matrix?: string[];
  /** Outputs that do not follow from the rest. */
  outputs?: Partial<Record<keyof typeof OUTPUTS, string>>;
}
