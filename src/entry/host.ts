import type { ItemReference } from '../domain/item-reference.ts';
import { parseItemReference } from '../domain/item-reference.ts';
import { failure } from '../domain/stop.ts';
import type { Job, Outcome } from './job.ts';
import { preloadFor, type Services, trackerFor } from './trackers.ts';

/** What a job is asked to do. */
export type Request = Pick<Job, 'coordinator' | 'trigger' | 'readRequest'>;

/** What an entry point knows, whatever it is asked to do. At a terminal, `forge` fills in `services`. */
export interface Host extends Omit<Job, keyof Request | 'tracker'> {
  services: Services;
}

export const jobOf = (host: Host, reference: ItemReference, request: Request): Job => ({
  ...host,
  ...request,
  likelyId: 'id' in reference ? String(reference.id) : undefined,
  preload: () => preloadFor(reference, host.services),
  tracker: (forge, config) => trackerFor(reference, forge, host.services, config),
});

export async function runOnItem(host: Host, reference: ItemReference, request: Request): Promise<Outcome> {
  const job = jobOf(host, reference, request);
  const handOff = host.inputs['hand-off'];
  if (handOff)
    job.readRequest = async (repository) =>
      (await import('./handed-request.ts')).handedRequest(job, handOff, repository);
  return (await import('./run-job.ts')).runJob(job);
}

/** Reads the work item that a workflow or pipeline names. Free text is for the terminal. */
export function referenceInCi(item: string, inputName: string): ItemReference {
  const reference = parseItemReference(item);
  if (reference.kind !== 'text') return reference;
  throw failure(`${inputName} cannot be "${item}".`, "Set it to a work item's number or URL.");
}

export const present = (...secrets: (string | undefined)[]): string[] =>
  secrets.filter((secret): secret is string => Boolean(secret));
