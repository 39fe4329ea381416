import { BaseAnthropic, type ClientOptions } from '@anthropic-ai/sdk/client';
import { oidcFederationProvider } from '@anthropic-ai/sdk/lib/credentials/oidc-federation';
import { Messages } from '@anthropic-ai/sdk/resources/messages';
import type { ClientOptions as VertexOptions } from '@anthropic-ai/vertex-sdk';
import type { Config } from '../config/schema.ts';
import type { Log } from '../domain/console.ts';
import { failure, messageOf } from '../domain/stop.ts';
import { AnthropicModel, type Provider } from './anthropic.ts';
import type { Model } from './model.ts';

const OPTIONS = { maxRetries: 0, logLevel: 'off' } as const;
const AUDIENCE = 'https://api.anthropic.com';

/** Each token can be exchanged once, so a new one is asked for every time. */
const githubIdentity = async (): Promise<string> => (await import('@actions/core')).getIDToken(AUDIENCE);

/** The SDK's full client brings every other API along, which is four times the code. */
function messagesClient(options: ClientOptions): Provider['client'] {
  const client = new BaseAnthropic({ ...OPTIONS, ...options });
  return { baseURL: client.baseURL, messages: new Messages(client) };
}

export function modelWithKey(apiKey: string, log: Log): Model {
  const cure = 'Put a valid key into anthropic-api-key or ANTHROPIC_API_KEY.';
  return new AnthropicModel(
    { name: 'Anthropic', credential: 'the API key', cure, client: messagesClient({ apiKey }) },
    log,
  );
}

async function federated(): Promise<Provider | undefined> {
  const { env } = process;
  const { ANTHROPIC_FEDERATION_RULE_ID: federationRuleId, ANTHROPIC_ORGANIZATION_ID: organizationId } = env;
  if (!federationRuleId || !organizationId) return undefined;
  const federation = {
    federationRuleId,
    organizationId,
    serviceAccountId: env.ANTHROPIC_SERVICE_ACCOUNT_ID,
    workspaceId: env.ANTHROPIC_WORKSPACE_ID,
  };
  // The SDK finds a token in these variables by itself.
  const hasToken = env.ANTHROPIC_IDENTITY_TOKEN || env.ANTHROPIC_IDENTITY_TOKEN_FILE;
  const baseURL = env.ANTHROPIC_BASE_URL || AUDIENCE;
  const credentials = hasToken
    ? undefined
    : oidcFederationProvider({ ...federation, baseURL, fetch, identityTokenProvider: githubIdentity });
  return {
    name: 'Anthropic',
    credential: "the job's identity",
    cure: 'Check the federation rule; on GitHub the job needs `id-token: write`.',
    client: messagesClient({ credentials }),
  };
}

/** gcloud's variable for a ready access token. Without it, Google's own search for credentials applies. */
function googleToken(): VertexOptions['authClient'] {
  const token = process.env.CLOUDSDK_AUTH_ACCESS_TOKEN;
  const client = { getRequestHeaders: async () => new Headers({ authorization: `Bearer ${token}` }) };
  return token ? (client as VertexOptions['authClient']) : undefined;
}

/** Each SDK reads its cloud's usual variables, and is loaded only when chosen. */
const CLOUDS: Record<Exclude<Config['models']['provider'], 'anthropic'>, () => Promise<Provider>> = {
  bedrock: async () => ({
    name: 'Amazon Bedrock',
    credential: 'the AWS credentials',
    cure: 'Set AWS_REGION, and give the job credentials that allow bedrock:InvokeModelWithResponseStream.',
    client: new (await import('@anthropic-ai/bedrock-sdk')).AnthropicBedrock(OPTIONS),
    idOf: (model) => (model.startsWith('claude-') ? `global.anthropic.${model}` : model),
  }),
  vertex: async () => ({
    name: 'Google Vertex',
    credential: 'the Google credentials',
    cure: 'Set CLOUD_ML_REGION and ANTHROPIC_VERTEX_PROJECT_ID, and give the job credentials with the Vertex AI User role.',
    client: new (await import('@anthropic-ai/vertex-sdk')).AnthropicVertex({
      ...OPTIONS,
      authClient: googleToken(),
    }),
  }),
  foundry: async () => ({
    name: 'Microsoft Foundry',
    credential: 'the API key',
    cure: 'Set ANTHROPIC_FOUNDRY_RESOURCE and ANTHROPIC_FOUNDRY_API_KEY.',
    client: new (await import('@anthropic-ai/foundry-sdk')).AnthropicFoundry(OPTIONS),
  }),
};

/** Undefined when Anthropic's own API is chosen and the job has no way to sign in to it. */
export async function modelWithoutKey({ provider }: Config['models'], log: Log): Promise<Model | undefined> {
  const load = provider === 'anthropic' ? federated : CLOUDS[provider];
  const found = await load().catch((error: unknown) => {
    throw failure(
      `The provider ${provider} is not set up (${messageOf(error)}).`,
      'See docs/companies.md for its variables.',
    );
  });
  return found && new AnthropicModel(found, log);
}
