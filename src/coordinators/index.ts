import type { CoordinatorName } from '../domain/coordinators.ts';
import type { Context } from '../phases/context.ts';

interface Coordinator {
  run(context: Context): Promise<void>;
  /** Whether it runs the repository's code, and so needs the sandbox. */
  runsCode: boolean;
  /** It pushes nothing, posts no progress and gets no MCP tools, so it is safe on strangers' text. */
  isQuiet?: boolean;
  /** What a finished run has to say. */
  done: string;
}

// A flow is loaded when it starts, which for a new run is while its claim is pushed.
const agentAll = async (context: Context): Promise<void> => (await import('./agent-all.ts')).agentAll(context);
const req = async (context: Context): Promise<void> => (await import('./req.ts')).req(context);
const stepAll = async (context: Context): Promise<void> => (await import('./step-all.ts')).stepAll(context);
const bugAll = async (context: Context): Promise<void> => (await import('./bug-all.ts')).bugAll(context);

export const FLOWS: Record<CoordinatorName, Coordinator> = {
  'dx-agent-all': {
    run: (context) => (context.item.kind === 'bug' ? bugAll : agentAll)(context),
    runsCode: true,
    done: 'The change is finished.',
  },
  'dx-req': { run: req, runsCode: false, done: 'The requirements are written, and the work is ready to start.' },
  'dx-step-all': { run: stepAll, runsCode: true, done: 'Every step of the plan has landed.' },
  'dx-bug-all': { run: bugAll, runsCode: true, done: 'The fix is finished.' },
  'dx-bug-triage': {
    run: async (context) => (await import('./bug-triage.ts')).bugTriage(context),
    runsCode: false,
    isQuiet: true,
    done: 'The bug is triaged.',
  },
};
