import * as z from 'zod';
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

export const readRepository = (client: AzureClient, { project, repository }: RepositoryName): Promise<Repository> =>
  client.fact({
    url: client.url(project, '_apis', 'git', 'repositories', repository),
    need: NEEDS.readCode(`${project}/${repository}`),
    reply: Repository,
  });
