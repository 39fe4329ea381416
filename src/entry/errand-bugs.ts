import { isTriaged, MOST_LISTED, type OpenBug, stampOf } from '../domain/backlog.ts';
import { type BugRecord, hotspotsOf } from '../domain/learning.ts';
import { failure } from '../domain/stop.ts';
import { dollars, ellipsis, plural } from '../domain/text.ts';
import { readJournal } from '../knowledge/memory.ts';
import { type DigestRow, renderDigest } from '../report/bug-digest.ts';
import { joined, list } from '../report/parts.ts';
import { fetchLearning, saveLearning } from '../runs/learning-branch.ts';
import type { Errand } from './errands.ts';
import type { Outcome } from './job.ts';
import { redactedRecords } from './learn.ts';
import { boardsProjectOf } from './trackers.ts';

/** How many bugs that were triaged outside the night one digest takes in. */
const MOST_CAUGHT_UP = 50;

async function openBugs({ services, config, forge }: Errand): Promise<OpenBug[]> {
  if (services.azure || config.boards.url) {
    const [{ sharedClient }, azure] = await Promise.all([
      import('../hosts/azure/client.ts'),
      import('../hosts/azure/bugs.ts'),
    ]);
    const board = boardsProjectOf(services, config);
    const place = { ...config.boards, client: sharedClient(board), project: board.project };
    const idPrefix = services.github ? 'ab-' : '';
    return azure.openBugs({ ...place, idPrefix, codeRepository: forge.repository }, config.bugs, MOST_LISTED);
  }
  if (!services.github) {
    throw failure(
      'dx has no tracker to list bugs from.',
      'Run it in a clone of the repository with GITHUB_TOKEN or AZURE_DEVOPS_EXT_PAT set.',
    );
  }
  const [{ GitHubClient }, { GitHubBugs }] = await Promise.all([
    import('../hosts/github/client.ts'),
    import('../hosts/github/bugs.ts'),
  ]);
  return new GitHubBugs(new GitHubClient(services.github), forge.repository).listWithComments(config.bugs);
}

/** What `work-item-id` takes. A bare number would name an issue where the bugs are on Boards and the job on GitHub. */
const handleOf = ({ id, reference }: OpenBug): string => (/^\d+$/.test(id) ? id : reference);

export async function selectBugs(errand: Errand): Promise<Outcome> {
  const { config, inputs } = errand;
  const bugs = await openBugs(errand);
  const picked: OpenBug[] = [];
  for (const bug of bugs) {
    if (picked.length === config.bugs['max-count']) break;
    if (bug.needsTriage ?? !isTriaged(await bug.wording())) picked.push(bug);
  }
  const total = inputs['max-cost'] ?? config.bugs['max-cost'];
  const share = Math.floor((total / Math.max(picked.length, 1)) * 1e6) / 1e6;
  const matrix = picked.map(handleOf);
  const message =
    picked.length === 0
      ? `Nothing to triage among ${plural(bugs.length, 'open bug')}.`
      : `Picked ${picked.length} of ${plural(bugs.length, 'open bug')}, with ${dollars(share)} each: ${matrix.join(', ')}.`;
  const titles = list(picked.map(({ reference, title }) => `${reference}: ${title}`));
  return {
    status: 'done',
    message,
    matrix,
    outputs: { 'cost-share': String(share) },
    summary: joined([message, titles]),
  };
}

/** Triage jobs may not push, so their findings are read back from their comments. */
export async function digestBugs(errand: Errand): Promise<Outcome> {
  const { git, origin, inputs, config, scanner } = errand;
  const [bugs] = await Promise.all([openBugs(errand), fetchLearning(origin)]);
  const known = await readJournal(git, 'bugs');
  const knownIds = new Set(known.map(({ id }) => id));
  const tonight = new Set(inputs.matrix?.match(/(?<=")(?:AB#)?\d+(?=")|(?<=[[,]\s*)\d+/g));
  const rows: DigestRow[] = [];
  for (const bug of bugs) {
    const isPicked = tonight.has(handleOf(bug));
    if (!isPicked && (knownIds.has(bug.id) || bug.needsTriage || rows.length >= tonight.size + MOST_CAUGHT_UP))
      continue;
    const wording = await bug.wording();
    const stamp = stampOf(wording);
    if (isPicked || stamp) rows.push({ ...bug, stamp, isCurrent: isTriaged(wording) });
  }
  const at = new Date().toISOString();
  const found = rows.flatMap(({ id, title, stamp }): BugRecord[] =>
    stamp ? [{ id, at, title: ellipsis(title, 400), component: stamp.component, severity: stamp.severity }] : [],
  );
  if (config.learning.record && !inputs['dry-run'])
    await saveLearning(git, origin, { bugs: await redactedRecords(found, scanner) });
  const done = rows.filter(({ isCurrent }) => isCurrent).length;
  const message = `${plural(done, 'bug')} triaged${done < rows.length ? `, and ${rows.length - done} still to do` : ''}.`;
  return { status: 'done', message, summary: renderDigest(message, rows, hotspotsOf([...known, ...found])) };
}
