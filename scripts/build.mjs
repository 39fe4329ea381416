// Bundles the entry points into dist/, or into the folder given. For dist/ it also runs generate.ts.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { BUNDLING } from './bundling.mjs';

const outdir = process.argv[2] ?? 'dist';

// What the hosts' toolkits import for features that dx does not use. Of @actions/github only `context` is used.
const UNUSED = [
  ['@actions/http-client/', /^undici$/],
  ['@actions/github/', /^\.\/(internal\/)?utils\.js$/],
  ['azure-pipelines-task-lib/', /^(minimatch|\.\/toolrunner)$/],
];
const leanToolkits = {
  name: 'lean-toolkits',
  resolveId: (id, importer) =>
    UNUSED.some(([toolkit, name]) => importer?.includes(toolkit) && name.test(id)) ? '\0unused' : null,
  load: { filter: { id: /^\0unused$/ }, handler: () => 'module.exports = {};' },
};

// Chunks hold whole modules, so what the clouds' SDKs use of Anthropic's would be loaded by every run. They get a copy
// of their own, except of the errors, whose classes dx compares.
const SDK = /\/@anthropic-ai\/sdk\/(?!core\/error\.mjs|lib\/credentials\/types\.mjs)/;
const COPY = '?for-clouds';
const sdkForClouds = {
  name: 'sdk-for-clouds',
  async resolveId(id, importer, { kind }) {
    if (!importer?.endsWith(COPY) && !/@anthropic-ai\/\w+-sdk\//.test(importer)) return null;
    const found = await this.resolve(id, importer.replace(COPY, ''), { kind });
    return found && SDK.test(found.id) ? { ...found, id: found.id + COPY } : found;
  },
  load: { filter: { id: /\?for-clouds$/ }, handler: (id) => readFileSync(id.replace(COPY, ''), 'utf8') },
};

// Each file costs time to load, so what a run needs at each stage of its start is one chunk, with all that it imports.
const STAGES = {
  inputs:
    /src\/(config\/inputs|domain\/(stop|text|slash-command)|entry\/run-to-end|hosts\/markers|report\/log-text)\.ts$/,
  host: /src\/(entry\/host|workspace\/git(-config)?|domain\/delegation|report\/progress)\.ts$/,
  job: /src\/entry\/run-job\.ts$/,
  run: /src\/entry\/start-run\.ts$/,
  scope: /src\/phases\/requirements\/index\.ts$/,
};
const groups = Object.entries(STAGES).map(([name, test]) => ({ name, test }));

/** The bundled libraries' licences ask to travel with their code. */
function licensesOf(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^\/.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8').trim() : ''}`;
  });
  return `${notices.join('\n\n---\n\n')}\n`;
}

rmSync(outdir, { recursive: true, force: true });
const { output } = await build({
  ...BUNDLING,
  plugins: [...BUNDLING.plugins, leanToolkits, sdkForClouds],
  input: {
    action: 'src/entry/action.ts',
    azure: 'src/entry/azure.ts',
    cli: 'src/entry/cli.ts',
    browser: 'src/integrations/browser/worker.ts',
  },
  // AWS's packages import each other lazily, which in a bundle works only between ES modules.
  resolve: { mainFields: ['module', 'main'] },
  output: {
    dir: outdir,
    // Node loads CommonJS faster than ES modules, whose strictness the source relies on.
    format: 'cjs',
    strict: true,
    // This turns quotes into backticks, in which Puppeteer's `$('text/…')` cannot find its PLACEHOLDER. `$$` works.
    minify: true,
    charset: 'ascii',
    codeSplitting: { groups },
    chunkFileNames: 'chunks/[name]-[hash].js',
  },
});
writeFileSync(join(outdir, 'package.json'), '{ "type": "commonjs" }\n');
writeFileSync(join(outdir, 'licenses.txt'), licensesOf(output.flatMap((chunk) => chunk.moduleIds ?? [])));
chmodSync(join(outdir, 'cli.js'), 0o755);

if (outdir === 'dist') {
  await build({ ...BUNDLING, input: 'scripts/generate.ts', output: { dir: '.build' } });
  await import('../.build/generate.js');
}
