import type { Forge } from '../../domain/hosts.ts';
import { failure } from '../../domain/stop.ts';
import { AzureClient, type Connection } from './client.ts';
import { isBuildRunning, queuePipeline } from './pipelines.ts';
import { findPullRequest, publishPullRequest } from './pull-requests.ts';
import { onRepository } from './refusals.ts';
import { readRepository } from './repositories.ts';

export interface AzureForgeOptions extends Connection {
  project: string;
  /** Its name, without the project. */
  repository: string;
}

export function azureForge(options: AzureForgeOptions, client = new AzureClient(options)): Forge {
  const { project, repository } = options;
  const address = { client, project, repository };
  const url = client.url(project, '_git', repository);

  return {
    repository: `${project}/${repository}`,
    remote: {
      url,
      authorization: client.authorization,
      get pushCure() {
        return `Grant ${client.who} "Contribute" and "Create branch" ${onRepository(`${project}/${repository}`)}.`;
      },
    },
    checkpointSuffix: '\n\n***NO_CI***',
    async defaultBranch() {
      const { defaultBranch } = await readRepository(client, address);
      if (!defaultBranch) throw failure(`Repository ${project}/${repository} is empty.`, 'Push a first commit to it.');
      return defaultBranch.replace(/^refs\/heads\//, '');
    },
    findPullRequest: (branch) => findPullRequest(address, branch),
    publishPullRequest: (draft) => publishPullRequest(address, draft),
    feedbackOn: async (branch) => (await import('./feedback.ts')).azureFeedback(address, branch),
    isJobRunning: (buildId) => isBuildRunning(client, project, buildId),
    fileUrl: (branch, path) => `${url}?path=${encodeURIComponent(`/${path}`)}&version=GB${encodeURIComponent(branch)}`,
    withWiki: async (work) => work(await (await import('./wiki.ts')).azureWiki(client, project)),
    queue: (request) => queuePipeline(client, project, request),
  };
}
