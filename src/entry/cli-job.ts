import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { asksNothing } from '../config/graph-inputs.ts';
import type { Inputs } from '../config/inputs.ts';
import type { Log, Prompter } from '../domain/console.ts';
import type { CoordinatorName } from '../domain/coordinators.ts';
import type { Forge } from '../domain/hosts.ts';
import { type ItemReference, parseItemReference } from '../domain/item-reference.ts';
import { Stop } from '../domain/stop.ts';
import { parseAzureUrl } from '../hosts/azure/url.ts';
import { localForge } from '../hosts/local/forge.ts';
import { logText } from '../report/log-text.ts';
import type { Git } from '../workspace/git.ts';
import { configOf } from '../workspace/git-config.ts';
import { githubServer } from './github-server.ts';
import { type Host, jobOf, present } from './host.ts';
import type { Outcome } from './job.ts';
import type { Services } from './trackers.ts';

const { env } = process;

export const terminalLog: Log = { info: (text) => console.log(logText(text)) };

async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const left = new Promise<never>((_, reject) =>
    terminal.once('close', () => reject(new Stop('interrupted', 'Stopped at a prompt.'))),
  );
  try {
    return (await Promise.race([terminal.question(`${logText(question)} `), left])).trim();
  } finally {
    left.catch(() => {});
    terminal.close();
  }
}

const terminalPrompter: Prompter = {
  ask,
  confirm: async (question) => /^(y|yes|)$/i.test(await ask(`${question} [Y/n]`)),
};

/** `owner/repo`, if the remote is on that server. */
function repositoryOn(serverUrl: string, remoteUrl: string): string | undefined {
  const [, host, repository] =
    /^(?:\w+:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+)?[:/]([^/]+\/[^/]+?)(?:\.git)?\/?$/.exec(remoteUrl) ?? [];
  return host?.toLowerCase() === new URL(serverUrl).hostname ? repository : undefined;
}

/** The forge follows the `origin` remote. Without a token it is plain git. */
async function connect(git: Git, services: Services, tokens: { github?: string; azure?: string }): Promise<Forge> {
  const remoteUrl = (await configOf(git)).get('remote.origin.url');
  const server = githubServer();
  const repository = remoteUrl && repositoryOn(server.serverUrl, remoteUrl);
  if (repository && tokens.github) {
    services.github = { ...server, token: tokens.github, repository };
    return (await import('../hosts/github/forge.ts')).githubForge(services.github);
  }
  const place = parseAzureUrl(remoteUrl ?? '');
  if (!place?.repository || !tokens.azure) return localForge(git, remoteUrl);
  const collectionUrl = env.SYSTEM_COLLECTIONURI || place.collectionUrl;
  services.azure = { collectionUrl, project: place.project, token: tokens.azure };
  const { azureForge } = await import('../hosts/azure/forge.ts');
  const { sharedClient } = await import('../hosts/azure/client.ts');
  return azureForge({ ...services.azure, repository: place.repository }, sharedClient(services.azure));
}

/** In an Azure Pipelines job the command stands in for the Azure task. */
export async function commandHost(inputs: Inputs): Promise<Host> {
  const tokens = {
    github: env.GITHUB_TOKEN || env.GH_TOKEN,
    azure: env.AZURE_DEVOPS_EXT_PAT || env.SYSTEM_ACCESSTOKEN,
  };
  if (env.TF_BUILD && env.SYSTEM_ACCESSTOKEN) {
    const { pipelineHost } = await import('./azure-host.ts');
    return pipelineHost({ ...inputs, 'github-token': tokens.github }, env.SYSTEM_ACCESSTOKEN, tokens.azure);
  }
  const services: Services = { boardsToken: tokens.azure };
  const isAttended =
    process.stdin.isTTY && process.stdout.isTTY && inputs.mode !== 'autonomous' && !asksNothing(inputs);
  return {
    cwd: process.cwd(),
    inputs,
    services,
    secrets: present(tokens.github, tokens.azure, inputs['anthropic-api-key']),
    forge: (git) => connect(git, services, tokens),
    log: terminalLog,
    prompter: isAttended ? terminalPrompter : undefined,
  };
}

export async function runAtTerminal(coordinator: CoordinatorName, item: string, inputs: Inputs): Promise<Outcome> {
  const isFile = /\.(md|markdown|txt)$/i.test(item) && existsSync(item);
  const reference: ItemReference = isFile ? { kind: 'file', path: item } : parseItemReference(item);
  const job = jobOf(await commandHost(inputs), reference, { coordinator, trigger: {} });
  return (await import('./cli-watched.ts')).runWatched(job, isFile ? resolve(item) : item);
}
