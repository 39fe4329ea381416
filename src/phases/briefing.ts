import type { Background } from '../agents/agents.ts';
import { textUnder } from '../domain/markdown.ts';
import { digest, tagged } from '../domain/text.ts';
import type { Excerpt } from '../domain/tree.ts';
import { showExcerpts } from '../knowledge/excerpts.ts';
import { loadFolderRules } from '../knowledge/rules.ts';
import type { Context } from './context.ts';
import { EXPLAIN, RESEARCH } from './documents.ts';

const EXCERPTS_BUDGET = 80_000;

/** What is known before any code is written. It is read from the documents, so a person's edits count. */
export interface Briefing {
  /** The ticket, the requirements, the research and the code that it found, as the base has it. */
  full: Background;
  /** The ticket and the requirements. */
  lean: Background;
  /** Changes when the ticket or a document does. */
  key: string;
  goal: string;
  criteria: string[];
  assumptions: string[];
  filesToChange: string[];
  filesShown: string[];
}

function excerptOf(entry: string): Excerpt {
  const place = (/`([^`]+)`/.exec(entry)?.[1] ?? entry).trim();
  const [, path = place, from, to] = /^(.*?):(\d+)(?:-(\d+))?$/.exec(place) ?? [];
  return {
    path: path.replace(/^\.\//, ''),
    from: Number(from ?? 1) || 1,
    to: Number(to ?? (from ? Number(from) + 40 : Number.POSITIVE_INFINITY)),
  };
}

const pathsOf = (excerpts: Excerpt[]): string[] => [...new Set(excerpts.map(({ path }) => path))];

export async function briefingOf({ run, workspace, trusted }: Context, ticket: Background): Promise<Briefing> {
  // The first request needs no briefing, and should not wait for the Markdown parser to load.
  const { listUnder } = await import('../domain/markdown-lists.ts');
  const [explain = '', research = ''] = [run.read(EXPLAIN), run.read(RESEARCH)].map((text) =>
    text?.replace(/\r\n/g, '\n').trim(),
  );
  const toChange = listUnder(research, 'Files to change').map(excerptOf);
  const excerpts = [...toChange, ...listUnder(research, 'Files to consult').map(excerptOf)];
  const [code, rules] = await Promise.all([
    showExcerpts(workspace.trees.at(run.store.baseTree), excerpts, EXCERPTS_BUDGET),
    loadFolderRules(trusted, pathsOf(toChange)),
  ]);
  const decided = run.state.decisions
    .map(({ question, options, recommended, chosen }) => `${question} Decided: ${options[chosen ?? recommended]}`)
    .join('\n');
  const lean = [
    ticket.text,
    explain && tagged('requirements', explain),
    decided && tagged('design_choices', decided),
    rules,
  ];
  const background = (parts: string[]): Background => ({
    text: parts.filter(Boolean).join('\n'),
    images: ticket.images,
  });
  return {
    full: background([
      ...lean,
      research && tagged('research', research),
      code && `The code before any change:\n${code}`,
    ]),
    lean: background(lean),
    key: digest([ticket.text, explain, research, decided]),
    goal: textUnder(explain, 'Goal'),
    criteria: listUnder(explain, 'Acceptance criteria'),
    assumptions: listUnder(explain, 'Assumptions'),
    filesToChange: pathsOf(toChange),
    filesShown: pathsOf(excerpts),
  };
}

/** What people said with `/dx retry`. They may start runs, so it counts as guidance. */
export function hintsOf({ run }: Context): string {
  const hints = [...run.state.hints, ...run.state.requested.map((words) => `Asked for in review: ${words}`)];
  return hints.length > 0 ? `Guidance from a maintainer:\n${hints.join('\n')}` : '';
}

export const paragraphs = (...parts: (string | false | undefined)[]): string =>
  parts.flatMap((part) => (part ? [part.trim()] : [])).join('\n\n');
