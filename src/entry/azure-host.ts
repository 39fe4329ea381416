import { basename } from 'node:path';
import type { Inputs } from '../config/inputs.ts';
import { fullName, isWorkflow } from '../domain/delegation.ts';
import type { Forge } from '../domain/hosts.ts';
import { failure } from '../domain/stop.ts';
import { sharedClient } from '../hosts/azure/client.ts';
import { azureForge } from '../hosts/azure/forge.ts';
import { isBuildRunning, queuePipeline } from '../hosts/azure/pipelines.ts';
import { parseAzureUrl, urlOf } from '../hosts/azure/url.ts';
import { logText } from '../report/log-text.ts';
import { githubServer } from './github-server.ts';
import { type Host, present } from './host.ts';
import type { BoardsProject, Services } from './trackers.ts';

const { env } = process;

export function pipelineVariable(name: string): string {
  const value = env[name];
  if (value) return value;
  throw failure(`${name} is not set.`, 'Run this step in an Azure Pipelines job.');
}

/** The pipeline's own repository, in Azure Repos or on GitHub. */
async function connect(azure: BoardsProject, services: Services, githubToken: string | undefined): Promise<Forge> {
  const provider = pipelineVariable('BUILD_REPOSITORY_PROVIDER');
  const repository = pipelineVariable('BUILD_REPOSITORY_NAME');
  if (provider === 'TfsGit') {
    const project = parseAzureUrl(env.BUILD_REPOSITORY_URI ?? '')?.project ?? azure.project;
    return azureForge({ ...azure, project, repository }, sharedClient(azure));
  }
  if (!provider.startsWith('GitHub'))
    throw failure(`dx cannot work on a ${provider} repository.`, 'Use a Git repository in Azure Repos or on GitHub.');
  if (!githubToken) {
    throw failure(
      'The code is on GitHub, and there is no GitHub token.',
      'Pass one with `contents: write` and `pull-requests: write` as githubToken.',
    );
  }
  const { githubForge } = await import('../hosts/github/forge.ts');
  services.github = { ...githubServer(), token: githubToken, repository };
  const isJobRunning = (id: string): Promise<boolean> => isBuildRunning(sharedClient(azure), azure.project, id);
  return { ...githubForge(services.github), isJobRunning };
}

/** A job of Azure Pipelines, whether it runs the Azure task or the command. */
export function pipelineHost(inputs: Inputs, jobToken: string | undefined, accessToken?: string): Host {
  const token = accessToken ?? jobToken;
  if (!token) {
    throw failure(
      'There is no Azure DevOps token.',
      "Map the job's own under the step's env: `SYSTEM_ACCESSTOKEN: $(System.AccessToken)`.",
    );
  }
  if (env.SYSTEM_PULLREQUEST_ISFORK?.toLowerCase() === 'true')
    throw failure('This run builds a pull request from a fork.', 'Run dx from a branch of the repository itself.');
  const collectionUrl = pipelineVariable('SYSTEM_COLLECTIONURI');
  // `dx-delegate` uses the token that it is given only to queue, so that token needs no rights here.
  const ownToken = inputs.coordinator === 'dx-delegate' ? (jobToken ?? token) : token;
  const azure = { collectionUrl, project: pipelineVariable('SYSTEM_TEAMPROJECT'), token: ownToken };
  const jobId = pipelineVariable('BUILD_BUILDID');
  const { 'github-token': githubToken, 'tracker-token': trackerToken } = inputs;
  const services: Services = { azure, trackerToken };
  return {
    cwd: env.BUILD_REPOSITORY_LOCALPATH ?? process.cwd(),
    inputs,
    services,
    secrets: present(token, jobToken, githubToken, trackerToken, inputs['anthropic-api-key']),
    async forge() {
      const forge = await connect(azure, services, githubToken);
      const queue: Forge['queue'] = (run) => {
        if (services.github && isWorkflow(run.pipelineId)) return forge.queue(run);
        // The owner of a repository on GitHub is no project: its pipeline is in this one.
        const targetRepo = services.github ? basename(run.targetRepo) : fullName(run.targetRepo, forge.repository);
        return queuePipeline(sharedClient({ ...azure, token }), azure.project, { ...run, targetRepo });
      };
      return { ...forge, queue };
    },
    ci: { jobId, url: `${urlOf(collectionUrl, azure.project, '_build', 'results')}?buildId=${jobId}`, unpushable: [] },
    log: { info: (text) => console.log(logText(text)) },
  };
}
