import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, connect, type Server } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { CLOUD, startClouds } from '../fakes/clouds.ts';
import { expectStatus, startWorld } from './rig/github.ts';
import { API_KEY, BRANCH, finish, NEW_TEST, PROJECT, RIGHT, write } from './rig/model.ts';
import { canRun, temporaryFolder } from './rig/process.ts';

const withModels = (settings: string) => ({
  '.ai/config.yaml': `${PROJECT['.ai/config.yaml']}models: { ${settings} }\n`,
});

function fileWith(text: string): string {
  const file = join(temporaryFolder(), 'file');
  writeFileSync(file, text);
  return file;
}

const googleFederation = (url: string, token: string) =>
  fileWith(
    JSON.stringify({
      type: 'external_account',
      audience: 'dummy-pool',
      subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
      token_url: `${url}/google-sts`,
      credential_source: { file: fileWith(token) },
    }),
  );

type EnvOf = (url: string) => Record<string, string>;

const PROVIDERS: Record<string, [env: EnvOf, wrong: EnvOf]> = {
  bedrock: [
    (url) => ({
      ANTHROPIC_BEDROCK_BASE_URL: url,
      AWS_REGION: 'eu-west-1',
      AWS_ACCESS_KEY_ID: CLOUD.awsKeyId,
      AWS_SECRET_ACCESS_KEY: CLOUD.awsSecret,
      AWS_EC2_METADATA_DISABLED: 'true',
    }),
    () => ({ AWS_SECRET_ACCESS_KEY: 'wrong' }),
  ],
  vertex: [
    (url) => ({
      ANTHROPIC_VERTEX_BASE_URL: url,
      CLOUD_ML_REGION: 'global',
      ANTHROPIC_VERTEX_PROJECT_ID: 'acme',
      CLOUDSDK_AUTH_ACCESS_TOKEN: CLOUD.googleToken,
      METADATA_SERVER_DETECTION: 'none',
    }),
    () => ({ CLOUDSDK_AUTH_ACCESS_TOKEN: 'wrong' }),
  ],
  'bedrock with a web identity': [
    (url) => ({
      ANTHROPIC_BEDROCK_BASE_URL: url,
      AWS_REGION: 'eu-west-1',
      AWS_ENDPOINT_URL_STS: `${url}/aws-sts/`,
      AWS_ROLE_ARN: 'arn:aws:iam::123456789012:role/dx',
      AWS_WEB_IDENTITY_TOKEN_FILE: fileWith(CLOUD.workloadToken),
      AWS_EC2_METADATA_DISABLED: 'true',
    }),
    () => ({ AWS_WEB_IDENTITY_TOKEN_FILE: fileWith('wrong') }),
  ],
  'vertex with a federated identity': [
    (url) => ({
      ANTHROPIC_VERTEX_BASE_URL: url,
      CLOUD_ML_REGION: 'global',
      ANTHROPIC_VERTEX_PROJECT_ID: 'acme',
      GOOGLE_CLOUD_PROJECT: 'acme',
      GOOGLE_APPLICATION_CREDENTIALS: googleFederation(url, CLOUD.workloadToken),
      METADATA_SERVER_DETECTION: 'none',
    }),
    (url) => ({ GOOGLE_APPLICATION_CREDENTIALS: googleFederation(url, 'wrong') }),
  ],
  foundry: [
    (url) => ({ ANTHROPIC_FOUNDRY_BASE_URL: `${url}/anthropic/`, ANTHROPIC_FOUNDRY_API_KEY: CLOUD.foundryKey }),
    () => ({ ANTHROPIC_FOUNDRY_API_KEY: 'wrong' }),
  ],
  anthropic: [
    (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_FEDERATION_RULE_ID: CLOUD.rule,
      ANTHROPIC_ORGANIZATION_ID: 'org',
      ACTIONS_ID_TOKEN_REQUEST_URL: `${url}/identity?api-version=2.0`,
      ACTIONS_ID_TOKEN_REQUEST_TOKEN: CLOUD.identityRequestToken,
    }),
    () => ({ ANTHROPIC_FEDERATION_RULE_ID: 'wrong' }),
  ],
};

test.each(Object.keys(PROVIDERS))(
  '%s serves a story with no stored Anthropic key, and a refused sign-in fails at once',
  async (provider) => {
    const world = await startWorld({ files: withModels(`provider: ${provider.split(' ')[0]}`) });
    const clouds = await startClouds(world.model.url, API_KEY);
    onTestFinished(clouds.close);
    const [envOf, wrong] = PROVIDERS[provider];
    const inputs = { 'anthropic-api-key': '' };

    const refused = await world.label('dx-agent-all', { inputs, env: { ...envOf(clouds.url), ...wrong(clouds.url) } });
    expectStatus(refused, 'failed');
    expect(refused.log).not.toMatch(/trying again|Unexpected/);
    expectStatus(await world.label('dx-agent-all', { inputs, env: envOf(clouds.url) }), 'done');
    expect(world.model.roles).toEqual(['scope', 'engineer', 'reviewer']);
    expect(world.state().costUsd).toBeCloseTo(world.model.cost(), 6);
  },
);

test('an organisation whose data retention rules out the newest Opus is told the setting, which works', async () => {
  const world = await startWorld();
  const refusal = { status: 400, type: 'invalid_request_error', message: 'This model requires 30-day data retention.' };
  world.model.script.reviewer = refusal;
  expect((await world.label()).log).toContain('Set models.opus to claude-opus-5-5');

  delete world.model.script.reviewer;
  world.repository.git.commit('trunk', withModels('opus: claude-opus-5-5'));
  expectStatus(await world.label(), 'done');
  expect(world.model.calls.at(-1)?.model).toBe('claude-opus-5-5');
});

test("an App's token may change workflows, and its pull request needs no approval for CI", async () => {
  const world = await startWorld({
    actionsMayOpenPullRequests: false,
    script: { engineer: [RIGHT, NEW_TEST, write('.github/workflows/greet.yml', 'on: push\n'), finish()] },
  });
  const scopes = { contents: 'write', issues: 'write', pull_requests: 'write', workflows: 'write' } as const;
  const token = world.github.addToken({ login: 'acme-dx[bot]', repositories: { 'acme/app': scopes } });
  expectStatus(await world.label('dx-agent-all', { inputs: { 'github-token': token } }), 'done');
  expect(world.read('.github/workflows/greet.yml')).toBe('on: push\n');
  expect(world.repository.pulls[0]).toMatchObject({
    author: 'acme-dx[bot]',
    body: expect.not.stringContaining('approve its runs'),
  });
});

test.skipIf(!canRun('sh', ['-c', 'command -v ssh-keygen']))('with a signing key every commit is signed', async () => {
  const key = join(temporaryFolder(), 'key');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  writeFileSync(`${key}.allowed`, `* ${readFileSync(`${key}.pub`)}`);
  const world = await startWorld();
  expectStatus(await world.label('dx-agent-all', { inputs: { 'signing-key': readFileSync(key, 'utf8') } }), 'done');
  const marks = world.repository.git.git(
    '-c',
    `gpg.ssh.allowedSignersFile=${key}.allowed`,
    'log',
    '--format=%G?',
    `trunk..${BRANCH}`,
    'dx-learning',
  );
  expect(new Set(marks.split('\n'))).toEqual(new Set(['G']));
});

async function portOf(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

test.skipIf(!canRun('openssl', ['version']))(
  'the model is reached through a proxy, under a private certificate authority',
  async () => {
    const [key, cert] = ['key', 'cert'].map((name) => join(temporaryFolder(), name));
    execFileSync(
      'openssl',
      [
        'req',
        '-x509',
        '-newkey',
        'rsa:2048',
        '-nodes',
        '-subj',
        '/CN=model.test',
        '-addext',
        'subjectAltName=DNS:model.test',
        '-keyout',
        key,
        '-out',
        cert,
      ],
      { stdio: 'pipe' },
    );
    const world = await startWorld();
    const tunnel = (from: NodeJS.ReadWriteStream, port: number) =>
      from
        .on('error', () => {})
        .pipe(connect(port, '127.0.0.1').on('error', () => {}))
        .pipe(from);
    const tlsPort = await portOf(
      createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) =>
        tunnel(socket, Number(new URL(world.model.url).port)),
      ),
    );
    const asked: string[] = [];
    const proxy = createServer().on('connect', (request, socket) => {
      asked.push(request.url as string);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      tunnel(socket, tlsPort);
    });
    const env = {
      HTTPS_PROXY: `http://127.0.0.1:${await portOf(proxy)}`,
      NO_PROXY: '127.0.0.1',
      NODE_EXTRA_CA_CERTS: cert,
      ANTHROPIC_BASE_URL: 'https://model.test',
    };

    expectStatus(await world.label('dx-agent-all', { env }), 'done');
    expect(new Set(asked)).toEqual(new Set(['model.test:443']));
  },
);
