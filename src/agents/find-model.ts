import type { Config } from '../config/schema.ts';
import type { Log } from '../domain/console.ts';
import { failure } from '../domain/stop.ts';
import type { Model } from './model.ts';

/** Undefined if the job has no way to sign in. */
export async function findModel(
  models: Config['models'],
  apiKey: string | undefined,
  log: Log,
): Promise<Model | undefined> {
  if (models.provider !== 'anthropic' || !apiKey) return (await import('./providers.ts')).modelWithoutKey(models, log);
  // A key needs no setting up, so the SDK is loaded with the first request, which waits for the claim anyway.
  let model: Promise<Model> | undefined;
  return {
    async send(request, exchange) {
      model ??= import('./providers.ts').then(({ modelWithKey }) => modelWithKey(apiKey, log));
      return (await model).send(request, exchange);
    },
  };
}

export async function requireModel(models: Config['models'], apiKey: string | undefined, log: Log): Promise<Model> {
  const model = await findModel(models, apiKey, log);
  if (model) return model;
  throw failure(
    'There is no Anthropic API key.',
    'Set ANTHROPIC_API_KEY, or in CI pass it from a secret as the anthropic-api-key input.',
  );
}
