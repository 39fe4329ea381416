import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { memo, remembered } from '../../domain/memo.ts';
import { failure, messageOf } from '../../domain/stop.ts';
import { decode } from '../../domain/text.ts';
import { type Caller, NEEDS, type Need, refusalOf } from './refusals.ts';
import { urlOf } from './url.ts';

export interface Connection {
  collectionUrl: string;
  /** The job's bearer token, or a personal access token. */
  token: string;
  /** How to pause between attempts. */
  wait?: (milliseconds: number) => Promise<unknown>;
}

/** Server 2020 speaks 6.0 and every later Server still does. Some resources are previews there. */
const VERSIONS = {
  stable: { services: '7.1', server: '6.0' },
  comments: { services: '7.1-preview.4', server: '6.0-preview.3' },
  pipelines: { services: '7.1', server: '6.0-preview.1' },
  timelines: { services: '7.1-preview.1', server: '6.0-preview.1' },
};

export interface Call<T> {
  url: string;
  need: Need;
  reply: z.ZodType<T>;
  api?: keyof typeof VERSIONS;
  method?: 'POST' | 'PATCH' | 'PUT';
  headers?: Record<string, string>;
  query?: Record<string, string | number | boolean | undefined>;
  /** An array is sent as a JSON Patch, and a Buffer as it is. */
  body?: object;
  /** For a write that must not happen twice: finds its result after an attempt whose outcome is unknown. */
  findResult?: () => Promise<T | undefined>;
}

export interface Self {
  id: string;
  name: string;
  onServer: boolean;
}

export const listOf = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.object({ value: z.array(item) }).transform((list) => list.value);

const ConnectionData = z.object({
  deploymentType: z.string().optional(),
  authenticatedUser: z.object({
    id: z.string(),
    providerDisplayName: z.string(),
    customDisplayName: z.string().nullish(),
  }),
});
const ErrorReply = z.object({ message: z.string() });
const NetworkError = z.object({ cause: z.object({ code: z.string() }) });

/** Whom an organization with public projects takes a bad token for. */
const ANONYMOUS = 'aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa';
const ATTEMPTS = 8;
const TIMEOUT_MS = 60_000;
const LONGEST_WAIT_MS = 300_000;
/** A wrong address or certificate. Waiting mends neither, unless the service has answered before. */
const MISCONFIGURED = /ENOTFOUND|ECONNREFUSED|CERT|SIGNATURE|SSL|TLS/;

/** How fetch reports a broken connection and a timeout, and how a cut reply fails to parse. */
const isPassing = (error: unknown): boolean =>
  error instanceof TypeError || error instanceof DOMException || error instanceof SyntaxError;

/** The REST API of one collection, as one identity. */
export class AzureClient {
  readonly collectionUrl: string;
  readonly authorization: string;
  private readonly caller: Caller;
  private readonly wait: (milliseconds: number) => Promise<unknown>;
  private readonly facts = new Map<string, () => Promise<unknown>>();
  private hasAnswered = false;
  private quietUntil = 0;

  constructor({ collectionUrl, token, wait = sleep }: Connection) {
    const url = URL.canParse(collectionUrl) ? new URL(collectionUrl) : undefined;
    if (!url || !/^https?:$/.test(url.protocol)) {
      throw failure(
        'The Azure DevOps address is not a web URL.',
        'Give one like https://dev.azure.com/my-organization.',
      );
    }
    const secret = token.trim();
    if (!/^[!-~]+$/.test(secret)) {
      throw failure(
        'The Azure DevOps token is empty or holds spaces.',
        "Pass the job's $(System.AccessToken) or a personal access token.",
      );
    }
    this.collectionUrl = urlOf(url.origin + url.pathname);
    this.caller = { isPersonalToken: !/^[\w-]+\.[\w-]+\.[\w-]+$/.test(secret) };
    this.authorization = this.caller.isPersonalToken
      ? `Basic ${Buffer.from(`:${secret}`).toString('base64')}`
      : `Bearer ${secret}`;
    this.wait = wait;
  }

  url(...segments: (string | number)[]): string {
    return urlOf(this.collectionUrl, ...segments);
  }

  /** The token's identity, for a message. */
  get who(): string {
    return this.caller.name ? `"${this.caller.name}"` : "the token's identity";
  }

  /** Who the token is, and which edition answers. */
  readonly self = remembered(async (): Promise<Self> => {
    const call = {
      url: this.url('_apis', 'connectionData'),
      need: NEEDS.signIn(this.collectionUrl),
      reply: ConnectionData,
    };
    const { authenticatedUser: user, deploymentType } = await this.exchange(call, undefined, (reply) =>
      this.parse(call, reply),
    );
    if (user.id === ANONYMOUS) throw refusalOf(401, 'signed in as nobody', call.need, this.caller);
    this.caller.name = user.customDisplayName || user.providerDisplayName;
    this.hasAnswered = true;
    return { id: user.id, name: this.caller.name, onServer: deploymentType === 'onPremises' };
  });

  async json<T>(call: Call<T>): Promise<T> {
    return this.exchange(call, await this.version(call.api), (reply) => this.parse(call, reply));
  }

  /** Like `json`, for what the address alone names and stays the same throughout a job. */
  fact<T>(call: Call<T>): Promise<T> {
    return memo(this.facts, call.url, () => remembered(() => this.json(call)))() as Promise<T>;
  }

  /** With the ETag that a write must name. */
  async versioned<T>(call: Call<T>): Promise<{ value: T; etag: string | undefined }> {
    return this.exchange({ ...call, findResult: undefined }, await this.version(call.api), async (reply) => ({
      value: await this.parse(call, reply),
      etag: reply.headers.get('etag') ?? undefined,
    }));
  }

  /** Hands the reply to `read` unread, so that it can stop at a size limit. */
  async download<T>(url: string, need: Need, read: (reply: Response) => Promise<T>): Promise<T> {
    return this.exchange<T>({ url, need }, await this.version(), read, 'application/octet-stream');
  }

  private async version(api: keyof typeof VERSIONS = 'stable'): Promise<string> {
    return VERSIONS[api][(await this.self()).onServer ? 'server' : 'services'];
  }

  private async parse<T>({ reply: schema, need }: Call<T>, reply: Response): Promise<T> {
    const text = decode(new Uint8Array(await reply.arrayBuffer()));
    const isEmpty = reply.status === 204;
    if (!isEmpty && !reply.headers.get('content-type')?.includes('json'))
      throw refusalOf(reply.status, '', need, this.caller);
    const parsed = schema.safeParse(isEmpty ? undefined : JSON.parse(text));
    if (parsed.success) return parsed.data;
    const [issue] = parsed.error.issues;
    throw failure(
      `Azure DevOps gave an unexpected reply when asked to ${need.action} (${issue?.path.join('.')}: ${issue?.message}).`,
      'Check that the URL is that of Azure DevOps Services, or of Server 2020 or later.',
    );
  }

  private async exchange<T>(
    call: Omit<Call<T>, 'reply'>,
    version: string | undefined,
    read: (reply: Response) => Promise<T>,
    accept = 'application/json',
  ): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      await this.keepQuiet();
      let trouble: string;
      let throttled = false;
      try {
        const reply = await this.send(call, version, accept);
        this.noteRetryAfter(reply);
        if (reply.ok && reply.status !== 203) return await read(reply);
        const message = ErrorReply.safeParse(await reply.json().catch(() => undefined)).data?.message ?? '';
        throttled = reply.status === 429;
        if (!throttled && reply.status !== 408 && reply.status < 500) {
          throw refusalOf(reply.status, message, call.need, this.caller);
        }
        trouble = `HTTP ${reply.status}`;
      } catch (error) {
        if (!isPassing(error)) throw error;
        trouble = NetworkError.safeParse(error).data?.cause.code ?? messageOf(error);
        if (!this.hasAnswered && MISCONFIGURED.test(trouble)) {
          throw failure(
            `Could not reach ${this.collectionUrl} (${trouble}).`,
            "Check the URL. For a private certificate authority, set NODE_EXTRA_CA_CERTS to its certificate's file.",
          );
        }
      }

      if (this.quietUntil === 0) await this.wait(Math.min(250 * 2 ** (attempt - 1), 15_000));
      // A throttled request was never carried out. Any other may have been.
      const result = throttled ? undefined : await call.findResult?.();
      if (result !== undefined) return result;
      if (attempt === ATTEMPTS) {
        throw failure(
          `Azure DevOps failed ${ATTEMPTS} times to ${call.need.action} (${trouble}).`,
          'Run dx again to resume once the service is back.',
        );
      }
    }
  }

  private send(call: Omit<Call<unknown>, 'reply'>, version: string | undefined, accept: string): Promise<Response> {
    const url = new URL(call.url);
    for (const [name, value] of Object.entries({ ...call.query, 'api-version': version })) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const bytes = Buffer.isBuffer(call.body) ? call.body : undefined;
    const type = bytes ? 'octet-stream' : Array.isArray(call.body) ? 'json-patch+json' : 'json';
    return fetch(url, {
      method: call.method ?? 'GET',
      headers: {
        accept,
        authorization: this.authorization,
        'user-agent': 'dx',
        'x-tfs-fedauthredirect': 'Suppress',
        ...(call.body && { 'content-type': `application/${type}` }),
        ...call.headers,
      },
      body: bytes ?? (call.body && JSON.stringify(call.body)),
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
  }

  /** Azure also sends Retry-After with a 200. It then applies to the next request. */
  private noteRetryAfter(reply: Response): void {
    const seconds = Number.parseFloat(reply.headers.get('retry-after') ?? '');
    if (seconds >= 0) this.quietUntil = Date.now() + seconds * 1000;
  }

  private async keepQuiet(): Promise<void> {
    const until = this.quietUntil;
    const remaining = until - Date.now();
    if (remaining > LONGEST_WAIT_MS) {
      throw failure(
        `Azure DevOps is throttling "${this.caller.name ?? 'this token'}" for ${Math.ceil(remaining / 60_000)} minutes.`,
        'Run dx again to resume after that.',
      );
    }
    if (remaining > 0) await this.wait(remaining);
    if (this.quietUntil === until) this.quietUntil = 0;
  }
}

const clients = new Map<string, AzureClient>();

/** The job's one client for this identity, so that it signs in once. */
export const sharedClient = (connection: Connection): AzureClient =>
  memo(clients, `${connection.collectionUrl} ${connection.token}`, () => new AzureClient(connection));
