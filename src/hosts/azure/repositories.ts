import * as z from 'zod';
import { memo, remembered } from '../../domain/memo.ts';
import type { AzureClient } from './client.ts';
import { NEEDS } from './refusals.ts';

export interface RepositoryName {
  project: string;
  repository: string;
}

const Repository = z.object({
  id: z.string(),
  /** Absent until the first push. */
  defaultBranch: z.string().optional(),
  project: z.object({ id: z.string() }),
});
export type Repository = z.infer<typeof Repository>;

/** Reads `project/repo`, or a `repo` of `homeProject`. Neither name can hold a slash. */
export function splitRepository(name: string, homeProject: string): RepositoryName {
  const [repository = '', project = homeProject] = name.split('/').reverse();
  return { project, repository };
}

const known = new WeakMap<AzureClient, Map<string, () => Promise<Repository>>>();

/** Asked once for each client. */
export function readRepository(client: AzureClient, { project, repository }: RepositoryName): Promise<Repository> {
  const name = `${project}/${repository}`;
  const url = client.url(project, '_apis', 'git', 'repositories', repository);
  const read = (): Promise<Repository> => client.json({ url, need: NEEDS.readCode(name), reply: Repository });
  const repositories = known.get(client) ?? new Map<string, () => Promise<Repository>>();
  known.set(client, repositories);
  return memo(repositories, name, () => remembered(read))();
}
