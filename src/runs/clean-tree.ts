import { isWithin } from '../domain/paths.ts';
import { failure } from '../domain/stop.ts';
import { ARTEFACT_PATTERNS } from '../workspace/artefacts.ts';
import { type Git, splitNul } from '../workspace/git.ts';
import { modifiedFiles } from '../workspace/modified.ts';

export interface Tolerated {
  /** The run's own documents, where an edit is meant for dx. */
  specDir: string;
  /** New files that are no obstacle, such as the task's own Markdown file. */
  isWelcome(path: string): boolean;
}

export interface Uncommitted {
  changed: string[];
  added: string[];
}

export async function untrackedIn(git: Git): Promise<string[]> {
  const excludes = ARTEFACT_PATTERNS.map((pattern) => `--exclude=${pattern}`);
  return splitNul(await git.run(['ls-files', '-z', '--others', '--exclude-standard', ...excludes]));
}

export async function uncommittedIn(git: Git): Promise<Uncommitted> {
  const [staged, modified, added] = await Promise.all([
    git.run(['diff-index', '--cached', '--name-only', '-z', '--ignore-submodules=all', 'HEAD', '--']),
    modifiedFiles(git),
    untrackedIn(git),
  ]);
  return { changed: [...new Set([...splitNul(staged), ...modified])], added };
}

/** Refuses to start where uncommitted work could be mixed into the change, or be lost under it. */
export function requireCleanTree({ changed, added }: Uncommitted, { specDir, isWelcome }: Tolerated): void {
  const dirty = [...changed, ...added.filter((path) => !isWithin(path, '.ai') && !isWelcome(path))].filter(
    (path) => !isWithin(path, specDir),
  );
  if (dirty.length === 0) return;
  const more = dirty.length > 3 ? ` and ${dirty.length - 3} more` : '';
  throw failure(
    `The working tree has uncommitted changes: ${dirty.slice(0, 3).join(', ')}${more}.`,
    'Commit or stash them, and run dx again.',
  );
}
