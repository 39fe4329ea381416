import { setTimeout as sleep } from 'node:timers/promises';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { Octokit } from '@octokit/rest';
import Bottleneck from 'bottleneck/light.js';
import * as z from 'zod';
import { remembered } from '../../domain/memo.ts';
import { failure, Stop } from '../../domain/stop.ts';
import { isTransient, type Need, refusalOf, statusOf, unlessHidden } from './refusals.ts';

export interface Connection {
  apiUrl: string;
  serverUrl: string;
  token: string;
  /** `owner/repo` */
  repository: string;
  /** The pause before the first retry. Later ones grow with the square of the attempt. */
  retryMs?: number;
  /** How long one request may take. */
  timeoutMs?: number;
}

export const JOB_LOGIN = 'github-actions[bot]';
/** Spread into a request that Octokit must not repeat by itself. */
export const NO_RETRY = { request: { retries: 0 } };

const RETRIES = 6;
const LONGEST_RATE_LIMIT_WAIT_S = 180;

export const Account = z.object({ login: z.string() });

const ignore = (): void => {};
const log = { debug: ignore, info: ignore, warn: ignore, error: ignore };
const waitsOut = (seconds: number, _request: unknown, _octokit: unknown, retries: number): boolean =>
  seconds <= LONGEST_RATE_LIMIT_WAIT_S && retries < RETRIES;

export function splitRepository(repository: string): { owner: string; repo: string } {
  const [, owner, repo] = /^([\w-]+)\/(?!\.\.?$)([\w.-]+)$/.exec(repository) ?? [];
  if (!owner || !repo) throw failure(`"${repository}" is not a GitHub repository.`, 'Write it as owner/repo.');
  return { owner, repo };
}

/** GitHub's API, as one identity and for one repository. */
export class GitHubClient {
  readonly octokit: Octokit;
  readonly repository: string;
  /** The repository, as Octokit's parameters. */
  readonly at: { owner: string; repo: string };
  readonly serverUrl: string;
  readonly token: string;
  readonly timeoutMs: number;
  private readonly apiUrl: string;
  private readonly retryMs: number;

  constructor({ apiUrl, serverUrl, token, repository, retryMs = 500, timeoutMs = 30_000 }: Connection) {
    this.repository = repository;
    this.at = splitRepository(repository);
    this.apiUrl = apiUrl.replace(/\/+$/, '');
    this.serverUrl = serverUrl.replace(/\/+$/, '');
    this.token = token.trim();
    this.retryMs = retryMs;
    this.timeoutMs = timeoutMs;
    // An invalid header value would be quoted in fetch's error.
    if (!/^[!-~]+$/.test(this.token)) {
      throw failure('The GitHub token is empty or holds spaces.', "Pass the job's token, an App's or a personal one.");
    }
    // A run writes far less than GitHub's limits allow, so the plugin's pauses of up to 3 s would only delay a stop.
    const unpaced = new Bottleneck.Group({ maxConcurrent: 1 });
    this.octokit = new (Octokit.plugin(retry, throttling))({
      auth: this.token,
      baseUrl: this.apiUrl,
      userAgent: 'dx',
      log,
      request: { log, fetch: (url: string, init: RequestInit) => this.fetchWhole(url, init) },
      retry: { retries: RETRIES, retryAfterBaseValue: retryMs },
      throttle: { write: unpaced, notifications: unpaced, onRateLimit: waitsOut, onSecondaryRateLimit: waitsOut },
    });
  }

  /** Runs requests, and turns their failure into a `Stop`. */
  async to<T>(need: Need, work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      throw error instanceof Stop ? error : refusalOf(error, need, this.apiUrl);
    }
  }

  /** Repeats `attempt` after a passing fault, unless `findResult` shows that only its reply was lost. */
  async persist<T>(attempt: () => Promise<T>, findResult?: () => Promise<T | undefined>): Promise<T> {
    for (let count = 1; ; count++) {
      try {
        return await attempt();
      } catch (error) {
        if (!isTransient(error)) throw error;
        await sleep(count ** 2 * this.retryMs);
        const result = await findResult?.();
        if (result !== undefined) return result;
        if (count > RETRIES) throw error;
      }
    }
  }

  /** Whose token this is. Only GraphQL tells an installation token its name. */
  readonly login = remembered(async (): Promise<string> => {
    try {
      return z.object({ viewer: Account }).parse(await this.octokit.graphql('{ viewer { login } }')).viewer.login;
    } catch (error) {
      if (statusOf(error) !== 404) throw error;
      // A gateway that passes only REST. There, the job's token is the one installation token that dx can name.
      const user = await this.octokit.users.getAuthenticated().catch(unlessHidden);
      return user ? Account.parse(user.data).login : JOB_LOGIN;
    }
  });

  /** Reads the body here, because Octokit takes a body that was cut off for an empty one. */
  private async fetchWhole(url: string, init: RequestInit): Promise<Response> {
    const response = await fetch(url, { ...init, signal: AbortSignal.timeout(this.timeoutMs) });
    return new Response(response.body && (await response.arrayBuffer()), response);
  }
}
