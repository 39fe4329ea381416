import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Repo } from '../../config/hosts.ts';
import {
  DELEGATE_FILE,
  DELEGATE_TASK,
  formatHandOff,
  formatTargets,
  fullName,
  type HandOff,
  isWorkflow,
  parameterNamesOf,
  type Target,
} from '../../domain/delegation.ts';
import { cutMiddle, digest, oneLine } from '../../domain/text.ts';
import { paragraphs } from '../briefing.ts';
import type { Context } from '../context.ts';
import { answeredQuestions, commentsThatCount } from '../requirements/ticket.ts';
import { receivedHandOff, renderHandOff } from './received.ts';
import { candidatesOf, type Split } from './split.ts';

/** Together they stay well within the 65,535 characters of a workflow's inputs. */
const LIMITS = { share: 8000, interface: 16_000, answers: 8000 };

/** The original work item, as the target has to be told it. */
function itemFor({ item, forge }: Context, repo: Repo): string {
  if (item.reference.startsWith('#') && isWorkflow(repo.pipeline)) return `${forge.repository}${item.reference}`;
  const [project = ''] = fullName(repo.name, forge.repository).split('/');
  const isSameProject = !isWorkflow(repo.pipeline) && item.url?.includes(`/${encodeURIComponent(project)}/_workitems/`);
  return isSameProject ? item.reference.replace('AB#', '') : (item.url ?? item.reference);
}

/** The target can read people's replies on the item, but not the questions, which are this repository's comments. */
async function answersOf(context: Context): Promise<string> {
  const asked = await answeredQuestions(context);
  const replies = asked.length > 0 ? await commentsThatCount(context) : [];
  return paragraphs(...asked, ...replies.map(({ author, body }) => `${author}: ${body}`));
}

async function writeDelegateFile(root: string, targets: Target[]): Promise<void> {
  const folder = join(root, dirname(DELEGATE_FILE));
  await mkdir(folder, { recursive: true });
  for (const [file, text] of [
    [join(folder, '.gitignore'), '*\n'],
    [join(root, DELEGATE_FILE), formatTargets(targets)],
  ] as const) {
    // Removed first, so that a symbolic link is not followed.
    await rm(file, { force: true });
    await writeFile(file, text);
  }
}

/** Writes delegate.json in a pipeline, and prints the hand-offs anywhere else. Resolves to the targets' names. */
export async function handOn(context: Context, split: Split): Promise<string> {
  const { run, item, forge, options, scanner, workspace, log } = context;
  const received = receivedHandOff(context);
  const repos = candidatesOf(context).filter(({ name }) => split.elsewhere.some(({ repo }) => repo === name));
  const names = repos.map(({ name }) => fullName(name, forge.repository));
  const clean = async (text: string, limit: number): Promise<string> => cutMiddle(await scanner.redact(text), limit);
  const text = digest([item.title, item.body]);
  const shared = {
    approval: { at: options.approvedAt, length: item.body.length, digest: text },
    request: received?.request ?? digest([item.url, run.state.branch, text, split]),
    from: forge.repository,
    visited: [...new Set([...(received?.visited ?? []), forge.repository, ...names])],
    interface: await clean(paragraphs(received?.interface, split.interface), LIMITS.interface),
    answers: await clean(paragraphs(received?.answers, await answersOf(context)), LIMITS.answers),
    pullRequests: [...(received?.pullRequests ?? []), ...(run.state.pullRequest ? [run.state.pullRequest] : [])],
  };
  const isQueued = options.isPipeline && !options.isDryRun && item.url !== undefined;

  const targets: Target[] = [];
  for (const repo of repos) {
    const parts = split.elsewhere.filter((part) => part.repo === repo.name);
    const share = await clean(paragraphs(...parts.map((part) => part.share)), LIMITS.share);
    const handOff: HandOff = { ...shared, share };
    const reason = await scanner.redact(oneLine(parts.map((part) => part.reason).join(' ')));
    const parameter = parameterNamesOf(repo);
    const templateParameters = {
      [parameter.item]: itemFor(context, repo),
      [parameter.handOff]: formatHandOff(handOff),
    };
    targets.push({ targetRepo: repo.name, pipelineId: repo.pipeline, reason, templateParameters });
    if (!isQueued)
      log.info(`\nRun dx on ${itemFor(context, repo)} in ${repo.name}. ${reason}\n\n${renderHandOff(handOff)}\n`);
  }
  if (isQueued) {
    // Every job writes the file, remembered or not: it is never committed.
    await writeDelegateFile(workspace.root, targets);
    await run.task(DELEGATE_TASK, targets, async () => names);
  }
  return names.join(' and ');
}
