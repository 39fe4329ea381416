import type { Forge } from '../../domain/hosts.ts';
import { remembered } from '../../domain/memo.ts';
import { type Connection, GitHubClient } from './client.ts';
import { encodePath, findPullRequest, publishPullRequest } from './pull-requests.ts';
import { dispatchWorkflow, isRunActive, readDefaultBranch } from './workflows.ts';

const PUSH_CURE =
  'Grant the token `contents: write`. A change under .github/workflows also needs an App or personal token with ' +
  'the `workflows` permission.';

export function githubForge(connection: Connection): Forge {
  const client = new GitHubClient(connection);
  const { repository, serverUrl, token } = client;
  const page = `${serverUrl}/${repository}`;
  const remote = { url: `${page}.git`, authorization: `Basic ${btoa(`x-access-token:${token}`)}`, pushCure: PUSH_CURE };
  const reading = { action: `read ${repository}`, permission: 'contents: read' };
  const listing = { action: `list the pull requests of ${repository}`, permission: 'pull-requests: read' };
  const opening = { action: `open a pull request in ${repository}`, permission: 'pull-requests: write' };

  return {
    repository,
    remote,
    // GitHub wants two empty lines ahead of the trailer, which git keeps only with `--cleanup=verbatim`.
    checkpointSuffix: '\n\n\nskip-checks: true',
    defaultBranch: remembered(() => client.to(reading, () => readDefaultBranch(client, repository))),
    findPullRequest: (branch) => client.to(listing, () => findPullRequest(client, branch)),
    publishPullRequest: (draft) => client.to(opening, () => publishPullRequest(client, draft)),
    feedbackOn: async (branch) => (await import('./feedback.ts')).githubFeedback(connection, client, branch),
    isJobRunning: (runId) => isRunActive(client, runId),
    // GitHub redirects from `blob` to `tree` for a folder.
    fileUrl: (branch, path) => `${page}/blob/${encodePath(branch)}/${encodePath(path)}`,
    withWiki: async (work) => (await import('./wiki.ts')).withGitHubWiki(page, remote, work),
    queue: (request) => dispatchWorkflow(client, request),
  };
}
