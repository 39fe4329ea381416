import { createHash, createHmac } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { type FakeRequest, type FakeResponse, startServer } from './http.ts';

export const CLOUD = {
  awsKeyId: 'AKIDDUMMY',
  awsSecret: 'dummy-aws-secret-0123',
  googleToken: 'dummy-google-token',
  foundryKey: 'dummy-foundry-key',
  identityRequestToken: 'dummy-identity-request-token',
  rule: 'fdrl_dummy',
  /** What a CI job hands to AWS's or Google's token service. */
  workloadToken: 'dummy-workload-token',
};

const refusal = (status: number, message: string): FakeResponse => ({
  status,
  json: { message, error: { type: 'authentication_error', message } },
});
const sha = (text: string | Uint8Array) => createHash('sha256').update(text).digest('hex');

/** Checks AWS Signature Version 4. */
function isSigned({ method, headers, body }: FakeRequest, rawPath: string): boolean {
  const [, scope, names, signature] =
    /^AWS4-HMAC-SHA256 Credential=AKIDDUMMY\/(\S+), SignedHeaders=(\S+), Signature=(\w+)$/.exec(
      headers.authorization ?? '',
    ) ?? [];
  if (!scope?.endsWith('/bedrock/aws4_request')) return false;
  const signed = names
    .split(';')
    .map((name) => `${name}:${headers[name]}\n`)
    .join('');
  const canonical = [method, rawPath, '', signed, names, sha(body)].join('\n');
  const parts = [...scope.split('/'), ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, sha(canonical)].join('\n')];
  return (
    parts
      .reduce((key, part) => createHmac('sha256', key).update(part).digest(), Buffer.from(`AWS4${CLOUD.awsSecret}`))
      .toString('hex') === signature
  );
}

/** One message of AWS's binary event stream. */
function frame(event: string): Buffer {
  const number = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const fields = { ':event-type': 'chunk', ':content-type': 'application/json', ':message-type': 'event' };
  const headers = Buffer.concat(
    Object.entries(fields).flatMap(([name, value]) => [
      Buffer.from([name.length]),
      Buffer.from(name),
      Buffer.from([7, 0, value.length]),
      Buffer.from(value),
    ]),
  );
  const payload = Buffer.from(JSON.stringify({ bytes: Buffer.from(event).toString('base64') }));
  const prelude = Buffer.concat([number(16 + headers.length + payload.length), number(headers.length)]);
  const message = Buffer.concat([prelude, number(crc32(prelude)), headers, payload]);
  return Buffer.concat([message, number(crc32(message))]);
}

/** The clouds' front doors, and Anthropic's for federated identities. Each checks its own sign-in, and passes the request on. */
export async function startClouds(messagesUrl: string, apiKey: string) {
  const server = await startServer();
  const unused = new Set<string>();

  async function pass(body: object, model?: string) {
    const { anthropic_version: _, ...rest } = body as Record<string, unknown>;
    const headers = { 'x-api-key': apiKey, 'anthropic-version': '2026-10-21', 'content-type': 'application/json' };
    const reply = await fetch(`${messagesUrl}/v1/messages`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ model, stream: true, ...rest }),
    });
    return {
      status: reply.status,
      headers: { 'content-type': reply.headers.get('content-type') as string },
      body: await reply.text(),
    };
  }

  server.route('POST', '/model/:id/invoke-with-response-stream', async (request) => {
    if (!isSigned(request, request.path)) return refusal(403, 'The request signature we calculated does not match.');
    const model = /^(?:global|us|eu)\.anthropic\.(.+)$/.exec(request.params.id)?.[1];
    const body = request.json as object;
    if (!model || !('anthropic_version' in body) || 'model' in body || 'cache_control' in body)
      return refusal(400, 'Malformed input request.');
    const reply = await pass(body, model);
    if (reply.status !== 200) return reply;
    const events = [...reply.body.matchAll(/^data: (.*)$/gm)]
      .map(([, event]) => event)
      .filter((event) => !event.includes('"ping"'));
    return {
      headers: { 'content-type': 'application/vnd.amazon.eventstream' },
      body: Buffer.concat(events.map(frame)),
    };
  });
  server.route('POST', '/projects/acme/locations/global/publishers/anthropic/models/:call', (request) => {
    if (request.headers.authorization !== `Bearer ${CLOUD.googleToken}`)
      return refusal(401, 'Invalid authentication credentials.');
    const [model, method] = request.params.call.split(':');
    return method === 'streamRawPredict' && 'anthropic_version' in (request.json as object)
      ? pass(request.json as object, model)
      : refusal(400, 'Bad request.');
  });
  server.route('POST', '/anthropic/v1/messages', (request) => {
    const key = request.headers['x-api-key'] ?? request.headers.authorization?.replace('Bearer ', '');
    return key === CLOUD.foundryKey ? pass(request.json as object) : refusal(401, 'Invalid key.');
  });

  server.route('POST', '/aws-sts/', ({ body }) => {
    const form = new URLSearchParams(body.toString());
    const isGood =
      form.get('Action') === 'AssumeRoleWithWebIdentity' && form.get('WebIdentityToken') === CLOUD.workloadToken;
    const headers = { 'content-type': 'text/xml' };
    if (!isGood)
      return {
        status: 400,
        headers,
        body: '<ErrorResponse><Error><Code>InvalidIdentityToken</Code></Error></ErrorResponse>',
      };
    const keys = `<AccessKeyId>${CLOUD.awsKeyId}</AccessKeyId><SecretAccessKey>${CLOUD.awsSecret}</SecretAccessKey>`;
    const credentials = `<Credentials>${keys}<SessionToken>dummy</SessionToken><Expiration>2099-01-01T00:00:00Z</Expiration></Credentials>`;
    const result = `<AssumeRoleWithWebIdentityResult>${credentials}</AssumeRoleWithWebIdentityResult>`;
    return { headers, body: `<AssumeRoleWithWebIdentityResponse>${result}</AssumeRoleWithWebIdentityResponse>` };
  });
  server.route('POST', '/google-sts', ({ body }) =>
    new URLSearchParams(body.toString()).get('subject_token') === CLOUD.workloadToken
      ? { json: { access_token: CLOUD.googleToken, token_type: 'Bearer', expires_in: 3600 } }
      : { status: 400, json: { error: 'invalid_grant', error_description: 'The token is not valid.' } },
  );

  server.route('GET', '/identity', ({ headers, query }) => {
    if (headers.authorization !== `Bearer ${CLOUD.identityRequestToken}`) return refusal(401, 'Bad token.');
    const value = `dummy.${btoa(query.get('audience') ?? '')}.${server.requests.length}`;
    unused.add(value);
    return { json: { value } };
  });
  server.route('POST', '/v1/oauth/token', ({ json }) => {
    const { assertion, federation_rule_id: rule } = json as Record<string, string>;
    const isGood =
      unused.delete(assertion) && assertion.includes(btoa('https://api.anthropic.com')) && rule === CLOUD.rule;
    return isGood
      ? { json: { access_token: 'dummy-federated', token_type: 'Bearer', expires_in: 3600 } }
      : refusal(401, 'No rule matches.');
  });
  server.route('POST', '/v1/messages', (request) =>
    request.headers.authorization === 'Bearer dummy-federated'
      ? pass(request.json as object)
      : refusal(401, 'Invalid token.'),
  );
  return server;
}
