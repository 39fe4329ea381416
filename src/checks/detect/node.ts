import { posix } from 'node:path';
import * as z from 'zod';
import { GATE_SCRIPTS, isPlaceholderScript, type Scripts, scriptsRunBy, scriptsSchema } from '../package-scripts.ts';
import { affectedBy, inBuildOrder, type Member } from './affected.ts';
import { inFolder, type Project, type Recipe, when } from './project.ts';

const names = z.record(z.string(), z.unknown()).transform(Object.keys).catch([]);
const globs = z.array(z.string());
const workspacesSchema = z.union([globs, z.object({ packages: globs }).transform((it) => it.packages)]).catch([]);
const manifestSchema = z.object({
  name: z.string().catch(''),
  scripts: scriptsSchema,
  packageManager: z.string().catch(''),
  workspaces: workspacesSchema,
  dependencies: names,
  devDependencies: names,
  optionalDependencies: names,
  peerDependencies: names,
});

const manifestOf = async (project: Project): Promise<z.infer<typeof manifestSchema>> =>
  manifestSchema.safeParse(await project.data('package.json', JSON.parse)).data ?? manifestSchema.parse({});

interface Manager {
  name: string;
  locks: string[];
  installLocked: string;
  installUnlocked: string;
  /** Runs a script in every workspace that has it. */
  everywhere: (script: string) => string;
}

const NPM: Manager = {
  name: 'npm',
  locks: ['package-lock.json', 'npm-shrinkwrap.json'],
  installLocked: 'npm ci --no-audit --no-fund',
  installUnlocked: 'npm install --no-package-lock --no-audit --no-fund',
  everywhere: (script) => `npm run ${script} --workspaces --if-present`,
};
const YARN_CLASSIC: Manager = {
  name: 'yarn',
  locks: ['yarn.lock'],
  installLocked: 'yarn install --frozen-lockfile',
  installUnlocked: 'yarn install --no-lockfile',
  // Its own `workspaces run` fails where a workspace lacks the script.
  everywhere: NPM.everywhere,
};
const YARN_MODERN: Manager = {
  ...YARN_CLASSIC,
  installLocked: 'yarn install --immutable',
  installUnlocked: 'yarn install --no-immutable',
  everywhere: (script) => `yarn workspaces foreach --all --topological-dev run ${script}`,
};
const PNPM: Manager = {
  name: 'pnpm',
  locks: ['pnpm-lock.yaml'],
  installLocked: 'pnpm install --frozen-lockfile',
  installUnlocked: 'pnpm install --no-lockfile',
  everywhere: (script) => `pnpm --recursive run ${script}`,
};
const BUN: Manager = {
  name: 'bun',
  locks: ['bun.lock', 'bun.lockb'],
  installLocked: 'bun install --frozen-lockfile',
  installUnlocked: 'bun install --no-save',
  everywhere: (script) => `bun run --filter '*' ${script}`,
};

function managerOf(project: Project, declared: string): Manager {
  const modernYarn = project.has('.yarnrc.yml') || /^yarn@(?!1\.)/.test(declared);
  const managers = [PNPM, modernYarn ? YARN_MODERN : YARN_CLASSIC, BUN, NPM];
  return (
    managers.find(({ name }) => declared.startsWith(`${name}@`)) ??
    managers.find(({ locks }) => project.has(...locks)) ??
    (project.has('pnpm-workspace.yaml') ? PNPM : NPM)
  );
}

const WATCHES = /--watch(?:All)?(?![\w-]|[= ]false)|\b(?:tsc|mocha|vitest|ava|rollup)\b[^&|;]* -w\b|\bnodemon\b/;
const WAITS = /\bvitest (?:watch|dev|--ui)|\bcypress open|\bng test(?!.*watch)/;
const REWRITES = /--(?:fix|write|apply(?:-unsafe)?|updateSnapshot)(?![\w-])|\bprettier\b[^&|;]* -w\b/;

const textOf = (name: string, scripts: Scripts): string =>
  scriptsRunBy(name, scripts)
    .map((script) => scripts[script])
    .join(' && ');

const pick = (gate: keyof typeof GATE_SCRIPTS, scripts: Scripts): string | undefined =>
  GATE_SCRIPTS[gate].find((name) => {
    const text = textOf(name, scripts);
    // A build may well format what it generates.
    const rewrites = gate !== 'build' && REWRITES.test(text);
    return !isPlaceholderScript(scripts[name] ?? '') && !WATCHES.test(text) && !WAITS.test(text) && !rewrites;
  });

function run(manager: Manager, name: string, scripts: Scripts): string {
  // These runners watch unless CI is set.
  const ci = /\bvitest\b(?! run)|(?:react-scripts|craco) test/.test(textOf(name, scripts)) ? 'CI=true ' : '';
  const bails = /\bmocha\b[^&|;]* (?:--bail|-b)\b[^&|;]*$/.test(scripts[name] ?? '');
  return `${ci}${manager.name} run ${name}${bails ? `${manager === NPM ? ' --' : ''} --no-bail` : ''}`;
}

/** The scripts that `name` chains, if it does nothing else. Apart, a failing one cannot hold up the next. */
function linksOf(name: string, scripts: Scripts): string[] {
  const links = (scripts[name] ?? '')
    .split('&&')
    .map((link) => /^\s*(?:npm|pnpm|yarn|bun) (?:run )?([\w:.-]+)\s*$/.exec(link)?.[1] ?? '');
  const hooked = `pre${name}` in scripts || `post${name}` in scripts;
  return !hooked && links.every((link) => link in scripts) ? links : [name];
}

function lintAndTest(manager: Manager, scripts: Scripts): { lint: string[]; test: string[] } {
  const [lint, test] = [pick('lint', scripts), pick('test', scripts)];
  const otherGates = [lint, pick('types', scripts)];
  const tests = (test ? linksOf(test, scripts) : []).filter((link) => !otherGates.includes(link));
  const lintsAlone = lint && !tests.some((name) => scriptsRunBy(name, scripts).includes(lint));
  return {
    lint: lintsAlone ? [run(manager, lint, scripts)] : [],
    test: tests.map((name) => run(manager, name, scripts)),
  };
}

const compileScripts = (scripts: Scripts): string[] =>
  [pick('build', scripts), pick('types', scripts)].filter((name) => name !== undefined);

async function workspaceFolders(project: Project, declared: string[]): Promise<string[]> {
  const pnpm = project.has('pnpm-workspace.yaml')
    ? workspacesSchema.parse(await project.data('pnpm-workspace.yaml', (await import('yaml')).parse))
    : [];
  const patterns = [...declared, ...pnpm].map((glob) => glob.replace(/\/$/, '')).filter(Boolean);
  if (patterns.length === 0) return [];
  const { default: picomatch } = await import('picomatch');
  const ignore = patterns.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const isMember = picomatch(
    patterns.filter((glob) => !glob.startsWith('!')),
    { ignore },
  );
  return project
    .matching(/\/package\.json$/)
    .map(posix.dirname)
    .filter((folder) => isMember(folder));
}

type Package = Member & { scripts: Scripts };

const inEach = (manager: Manager, packages: Package[], name: 'lint' | 'test'): string[] =>
  packages.flatMap(({ folder, scripts }) => lintAndTest(manager, scripts)[name].map((it) => inFolder(folder, it)));

const dependenciesOf = (manifest: z.infer<typeof manifestSchema>): string[] => [
  ...manifest.dependencies,
  ...manifest.devDependencies,
  ...manifest.optionalDependencies,
];

/** The affected packages' own checks. A gate that only the root knows how to run stays whole. */
function narrowed(whole: Recipe, manager: Manager, members: Package[], affected: Package[]): Recipe {
  const builds = inBuildOrder(members, affected).flatMap(({ folder, scripts }) =>
    compileScripts(scripts).map((name) => inFolder(folder, run(manager, name, scripts))),
  );
  const own = (name: 'lint' | 'test'): string[] | undefined => {
    const commands = inEach(manager, affected, name);
    return commands.length > 0 ? commands : whole[name];
  };
  return { ...whole, compile: builds.length > 0 ? builds : whole.compile, lint: own('lint'), test: own('test') };
}

export async function detectNode(project: Project): Promise<Recipe> {
  if (!project.has('package.json')) return {};
  const manifest = await manifestOf(project);
  const manager = managerOf(project, manifest.packageManager);
  const members: Package[] = [];
  for (const folder of await workspaceFolders(project, manifest.workspaces)) {
    const own = await manifestOf(project.inside(folder));
    members.push({
      folder,
      name: own.name,
      scripts: own.scripts,
      needs: [...dependenciesOf(own), ...own.peerDependencies],
    });
  }
  const gate = (name: 'lint' | 'test'): string[] =>
    pick(name, manifest.scripts) ? lintAndTest(manager, manifest.scripts)[name] : inEach(manager, members, name);
  const dependencies = dependenciesOf(manifest);
  const usable = (name: string): boolean =>
    members.every(({ scripts }) => !(name in scripts) || compileScripts(scripts).includes(name));
  const compile = [
    compileScripts(manifest.scripts).map((name) => run(manager, name, manifest.scripts)),
    [...new Set(members.flatMap(({ scripts }) => compileScripts(scripts)))].filter(usable).map(manager.everywhere),
    when(
      project.has('tsconfig.json') && dependencies.includes('typescript'),
      `${manager.name === 'yarn' ? 'yarn ' : 'node_modules/.bin/'}tsc --noEmit`,
    ),
  ].find((commands) => commands.length > 0);
  const whole = {
    setup: when(
      dependencies.length + members.length > 0 && !project.present('node_modules'),
      project.has(...manager.locks) ? manager.installLocked : manager.installUnlocked,
    ),
    compile,
    lint: gate('lint'),
    test: gate('test'),
  };
  const affected = affectedBy(members, project.changed);
  return affected ? narrowed(whole, manager, members, affected) : whole;
}
