import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { detectCommands } from '../../checks/detect.ts';
import { CONFIG_FILE } from '../../config/schema.ts';
import type { Log, Prompter } from '../../domain/console.ts';
import { COORDINATORS } from '../../domain/coordinators.ts';
import { failure, messageOf } from '../../domain/stop.ts';
import { parseAzureUrl } from '../../hosts/azure/url.ts';
import type { Git } from '../../workspace/git.ts';
import { configOf } from '../../workspace/git-config.ts';
import { GitTree } from '../../workspace/git-tree.ts';
import { ciWorkflowsIn } from './ci-workflows.ts';
import { ACTION, automationFiles, configFile, type HostKind } from './files.ts';
import { setUpSteps } from './toolchains.ts';

export interface InitRequest {
  git: Git;
  /** Absent to go by the remote. */
  host: HostKind | undefined;
  /** `owner/repo@ref` of the Action. */
  action: string | undefined;
  /** Absent without a token. It resolves to the labels that were new. */
  createLabels?(labels: Record<string, string>): Promise<string[]>;
  log: Log;
  prompter?: Prompter;
}

const STEPS_LEFT: Record<HostKind, string[]> = {
  github: [
    'Add the repository secret ANTHROPIC_API_KEY.',
    'In Settings > Actions > General, turn on "Allow GitHub Actions to create and approve pull requests".',
    'Commit and push these files, then run the "dx doctor" workflow.',
    'Put the label dx-agent-all on an issue.',
  ],
  azure: [
    'Install the dx extension, commit and push these files, and create a pipeline from each in pipelines/.',
    'Give each pipeline the secret variable ANTHROPIC_API_KEY.',
    'Run the dx-doctor pipeline: it names the permissions that the Build Service lacks.',
    'Put the tag dx-agent-all on a work item.',
  ],
};

/** The remote's default branch as the clone remembers it, which needs no network. */
async function baseBranchOf(git: Git): Promise<string> {
  const remoteHead = await git.ask(['symbolic-ref', '--quiet', '--short', 'refs/remotes/origin/HEAD']);
  const branch =
    remoteHead?.replace(/^origin\//, '') ?? (await git.ask(['symbolic-ref', '--quiet', '--short', 'HEAD']));
  if (branch) return branch;
  throw failure('The base branch cannot be told, because HEAD is detached.', 'Switch to it, and run dx init again.');
}

async function place(path: string, text: string, { git, log, prompter }: InitRequest): Promise<void> {
  const file = join(git.dir, path);
  if (existsSync(file)) {
    const isSame = (await readFile(file, 'utf8')) === text;
    const mayReplace = !isSame && /^y(es)?$/i.test((await prompter?.ask(`${path} exists. Replace it? [y/N]`)) ?? '');
    if (!mayReplace) return log.info(`kept    ${path}`);
  }
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, text);
  log.info(`wrote   ${path}`);
}

async function labelSteps({ createLabels, log }: InitRequest): Promise<string[]> {
  const byHand = ['Create the label dx-agent-all.'];
  if (!createLabels) return byHand;
  try {
    for (const name of await createLabels(COORDINATORS)) log.info(`created the label ${name}`);
    return [];
  } catch (error) {
    log.info(messageOf(error));
    return byHand;
  }
}

/** Writes the config and the workflows or pipelines, and says what is left for a person. */
export async function init(request: InitRequest): Promise<void> {
  const { git, log } = request;
  if (!(await git.ask(['rev-parse', '--verify', '--quiet', 'HEAD'])))
    throw failure('The repository has no commit.', 'Commit the project, and run dx init again.');
  const remote = (await configOf(git)).get('remote.origin.url') ?? '';
  const host = request.host ?? (parseAzureUrl(remote)?.repository ? 'azure' : 'github');
  const tree = new GitTree(git, 'HEAD');
  const [base, commands] = await Promise.all([baseBranchOf(git), detectCommands(tree, () => false)]);
  for (const [name, value] of Object.entries({ host, base, ...commands })) log.info(`${name.padEnd(7)} ${value}`);

  const files = {
    [CONFIG_FILE]: configFile(commands, base),
    ...automationFiles(
      host,
      await setUpSteps(commands, tree),
      request.action ?? ACTION,
      await ciWorkflowsIn(tree),
      base,
    ),
  };
  for (const [path, text] of Object.entries(files)) await place(path, text, request);
  const left = [
    ...(commands.test ? [] : [`No test command was found: set build.test in ${CONFIG_FILE}.`]),
    ...(host === 'github' ? await labelSteps(request) : []),
    ...STEPS_LEFT[host],
  ];
  log.info(`\nWhat is left for you:\n${left.map((step, index) => `${index + 1}. ${step}`).join('\n')}`);
}
