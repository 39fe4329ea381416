import * as z from 'zod';
import type { Tracker } from '../../domain/hosts.ts';
import { remembered } from '../../domain/memo.ts';
import { failure } from '../../domain/stop.ts';
import { slugOf } from '../../domain/text.ts';
import type { WorkItem } from '../../domain/work-item.ts';
import { sameName } from '../markers.ts';
import { downloadImages } from './attachments.ts';
import { type Connection, GitHubClient } from './client.ts';
import { IssueComments, listComments } from './comments.ts';
import { isRefused, type Need, statusOf, unlessHidden } from './refusals.ts';

export interface GitHubTrackerOptions extends Connection {
  /** The issue's number in `repository`. */
  number: number;
  /** The forge's `repository`. An issue may be worked on in several, and each has its own comments. */
  codeRepository: string;
}

const Named = z.object({ name: z.string() });
const Issue = z.object({
  title: z.string(),
  html_url: z.string(),
  body: z.string().nullish(),
  body_html: z.string().nullish(),
  labels: z.array(z.union([z.string(), Named.transform(({ name }) => name)])),
  type: Named.nullish(),
  milestone: z.object({ title: z.string() }).nullish(),
  parent_issue_url: z.string().nullish(),
  pull_request: z.object({}).nullish(),
});
type Issue = z.infer<typeof Issue>;

/** `bug`, `type: bug` or `kind/bug`, but not `not a bug`. */
const BUG = /^(?:.*[:/]\s*)?bug$/i;

export function githubTracker(options: GitHubTrackerOptions): Tracker {
  const { repository, number, codeRepository } = options;
  const client = new GitHubClient(options);
  const { octokit, at } = client;
  const comments = new IssueComments(client, number, codeRepository);
  const writers = new Map<string, () => Promise<boolean>>();
  const fullName = `${repository}#${number}`;
  const reading: Need = {
    action: `read ${fullName}`,
    permission: 'issues: read',
    missing: failure(
      `${repository} has no issue #${number}, or the token cannot see it.`,
      'Check the number, and that the token has `issues: read` on that repository.',
    ),
  };

  async function readIssue(format = 'raw'): Promise<{ issue: Issue; parent?: Issue }> {
    const request = { ...at, issue_number: number, mediaType: { format } };
    const issue = Issue.parse((await octokit.issues.get(request)).data);
    if (issue.pull_request) {
      throw failure(`${fullName} is a pull request, not an issue.`, 'Give the number of an issue.');
    }
    const parent = issue.parent_issue_url && (await octokit.issues.getParent(request).catch(unlessHidden));
    return { issue, parent: parent ? Issue.parse(parent.data) : undefined };
  }

  async function fetchItem(): Promise<WorkItem> {
    const [{ issue, parent }, discussion] = await Promise.all([readIssue(), comments.read()]);
    const isHome = sameName(repository, codeRepository);
    const parentText = parent && `## Parent: ${parent.title}\n\n${parent.body ?? ''}`;
    return {
      id: isHome ? `${number}` : `${slugOf(at.repo, 100) || 'repo'}-${number}`,
      reference: isHome ? `#${number}` : fullName,
      url: issue.html_url,
      kind: [...issue.labels, issue.type?.name ?? ''].some((name) => BUG.test(name)) ? 'bug' : 'story',
      title: issue.title,
      body: [issue.body, parentText].filter(Boolean).join('\n\n'),
      labels: issue.labels,
      sprint: issue.milestone?.title,
      comments: discussion,
    };
  }

  async function render(): Promise<string> {
    const { issue, parent } = await readIssue('full');
    return [issue, parent, ...(await listComments(client, number, 'full'))].map((text) => text?.body_html).join('\n');
  }

  async function mayWrite(username: string): Promise<boolean> {
    try {
      const { data } = await octokit.repos.getCollaboratorPermissionLevel({ ...at, username });
      // `maintain` and custom roles are reported as the base role that they build on.
      return ['admin', 'write'].includes(z.object({ permission: z.string() }).parse(data).permission);
    } catch (error) {
      // An unknown account, or a public repository in which the token is a stranger.
      if (statusOf(error) === 404 || isRefused(error, 403, /must have push access/i)) return false;
      throw error;
    }
  }

  return {
    hasComments: true,
    fetch: () => client.to(reading, fetchItem),
    attachments: (markdown) => downloadImages(client, markdown, () => client.to(reading, render)),
    comments: () => client.to(reading, () => comments.read()),
    upsertComment: (key, markdown) =>
      client.to({ action: `comment on ${fullName}`, permission: 'issues: write' }, () =>
        comments.upsert(key, markdown),
      ),
    openBugs: async (filter) => new (await import('./bugs.ts')).GitHubBugs(client, codeRepository).list(filter),
    addLabels: async (labels) => (await import('./bugs.ts')).addLabels(client, number, labels),
    // Both rights need write access: an outsider's answer would steer the run as much as a command.
    async may(user) {
      if (!user) return false;
      const name = user.toLowerCase();
      const ask = writers.get(name) ?? remembered(() => mayWrite(user));
      writers.set(name, ask);
      return client.to({ action: `check who may write to ${repository}`, permission: 'contents: read' }, ask);
    },
  };
}
