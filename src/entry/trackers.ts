import type { Config } from '../config/schema.ts';
import type { Forge, Tracker } from '../domain/hosts.ts';
import type { ItemReference } from '../domain/item-reference.ts';
import { failure } from '../domain/stop.ts';
import type { Connection as AzureConnection } from '../hosts/azure/client.ts';
import type { AzureTracker } from '../hosts/azure/tracker.ts';
import { type AzureLocation, canonicalCollection, parseAzureUrl } from '../hosts/azure/url.ts';
import type { Connection } from '../hosts/github/client.ts';
import { fileTracker, textTracker } from '../hosts/local/tracker.ts';
import { sameName } from '../hosts/markers.ts';

export type BoardsProject = AzureConnection & { project: string };

/** The services that this job has credentials for. */
export interface Services {
  github?: Connection;
  azure?: BoardsProject;
  /** For an item in another repository, or on Boards. */
  trackerToken?: string;
  /** A person's own, at a terminal. It may go to a Boards URL that they type. */
  boardsToken?: string;
}

/** The Boards project that the config names, or else that of the pipeline or the remote. */
export function boardsProjectOf(
  { azure, trackerToken, boardsToken }: Services,
  config: Config | undefined,
  typed?: AzureLocation,
): BoardsProject {
  const url = config?.boards.url?.replace(/\/(_.*)?$/, '');
  const place = url ? parseAzureUrl(`${url}/_workitems/edit/1`) : (azure ?? typed);
  if (!place) {
    throw failure(
      'dx does not know which Azure Boards project to read.',
      'Set boards.url in .ai/config.yaml, such as https://dev.azure.com/acme/Shop.',
    );
  }
  const isHome = azure && canonicalCollection(azure.collectionUrl) === canonicalCollection(place.collectionUrl);
  const token = trackerToken ?? boardsToken ?? (isHome ? azure.token : undefined);
  if (token) return { collectionUrl: place.collectionUrl, project: place.project, token };
  throw failure(
    `There is no token for ${place.collectionUrl}.`,
    'Pass a personal access token with the scope Work Items (Read & write) as the tracker-token input, or at a terminal as AZURE_DEVOPS_EXT_PAT.',
  );
}

/** The item's place on Boards, if that is where it lives. A bare id is an issue's wherever GitHub is the only host. */
export function boardsItemOf(reference: ItemReference, services: Services) {
  if (reference.kind === 'url') {
    const place = parseAzureUrl(reference.url);
    return place?.id ? { id: place.id, place } : undefined;
  }
  const isBoards = reference.kind === 'board' || (reference.kind === 'id' && !reference.repository && services.azure);
  return isBoards ? { id: String(reference.id), place: undefined } : undefined;
}

export async function boardsTracker(
  { id, place }: NonNullable<ReturnType<typeof boardsItemOf>>,
  codeRepository: string,
  services: Services,
  config: Config | undefined,
): Promise<AzureTracker> {
  const home = boardsProjectOf(services, config, services.boardsToken ? place : undefined);
  // A token is sent only to the collection that it was given for.
  if (place && canonicalCollection(place.collectionUrl) !== canonicalCollection(home.collectionUrl)) {
    throw failure(
      `The work item is not in ${home.collectionUrl}, which dx is connected to.`,
      'Set boards.url in .ai/config.yaml to its project, and pass a tracker-token for it.',
    );
  }
  const { azureTracker } = await import('../hosts/azure/tracker.ts');
  const { sharedClient } = await import('../hosts/azure/client.ts');
  const { starters, answerers } = config?.boards ?? {};
  const project = place?.project ?? home.project;
  // On GitHub, AB#12 and #12 must not share a branch.
  const idPrefix = services.github ? 'ab-' : '';
  return azureTracker({ ...home, project, id, idPrefix, codeRepository, starters, answerers }, sharedClient(home));
}

async function onGitHub(
  { github, trackerToken }: Services,
  codeRepository: string,
  number: number,
  repository = github?.repository ?? '',
): Promise<Tracker> {
  if (!github) {
    throw failure(
      `dx cannot look up work item ${number}.`,
      'Run it in a clone of the repository with GITHUB_TOKEN or AZURE_DEVOPS_EXT_PAT set, or give it a Markdown file.',
    );
  }
  const { githubTracker } = await import('../hosts/github/tracker.ts');
  const token = sameName(repository, github.repository) ? github.token : (trackerToken ?? github.token);
  return githubTracker({ ...github, token, repository, number, codeRepository });
}

/** Nearly every item on Boards is HTML. */
export const preloadFor = async (reference: ItemReference, services: Services): Promise<unknown> =>
  boardsItemOf(reference, services) && (await import('../hosts/azure/rich-text.ts')).htmlConverter();

export async function trackerFor(
  reference: ItemReference,
  { repository: codeRepository }: Pick<Forge, 'repository'>,
  services: Services,
  config?: Config | Promise<Config>,
): Promise<Tracker> {
  if (reference.kind === 'file') return fileTracker(reference.path);
  if (reference.kind === 'text') return textTracker(reference.text);
  const onBoards = boardsItemOf(reference, services);
  if (onBoards) return boardsTracker(onBoards, codeRepository, services, await config);
  if (reference.kind === 'id') return onGitHub(services, codeRepository, reference.id, reference.repository);
  if (reference.kind === 'url') {
    const [, server, repository, number] = /^(.*)\/([^/]+\/[^/]+)\/issues\/(\d+)(?:[/?#]|$)/.exec(reference.url) ?? [];
    // A token is sent only to the server that it was given for.
    if (number && (!services.github || server === services.github.serverUrl))
      return onGitHub(services, codeRepository, Number(number), repository);
  }
  throw failure(
    'The work item is not on a host that dx is connected to.',
    "Give an issue's number or URL; for another server, set GITHUB_SERVER_URL and GITHUB_API_URL.",
  );
}
