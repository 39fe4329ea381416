#!/usr/bin/env node
import './jitless.ts';
import { Command } from 'commander';
import { version } from '../../package.json';
import { camelCase, INPUT_TABLE, type InputName, parseInputs } from '../config/inputs.ts';
import { COORDINATOR_NAMES, COORDINATORS } from '../domain/coordinators.ts';
import { splitManner } from '../domain/steering.ts';
import { asStop, EXIT_CODES } from '../domain/stop.ts';
import { oneLine } from '../domain/text.ts';
import { logText } from '../report/log-text.ts';
import { addErrands } from './cli-errands.ts';
import { addExtractCommand } from './cli-extract.ts';
import { addInit } from './cli-init.ts';
import { addVisualQa } from './cli-visual-qa.ts';
import { addWatchCommands } from './cli-watch.ts';
import type { Outcome } from './job.ts';
import { runToEnd } from './run-to-end.ts';

type Flags = Record<string, string | boolean | undefined>;

function end({ status, message }: Pick<Outcome, 'status' | 'message'>): void {
  process.exitCode = EXIT_CODES[status];
  (process.exitCode === 0 ? console.log : console.error)(logText(`${status}: ${oneLine(message)}`));
}

const program = new Command('dx')
  .description('Turns a work item into a verified pull request with Claude.')
  .version(version);

for (const coordinator of COORDINATOR_NAMES) {
  const command = program
    .command(coordinator.replace('dx-', ''))
    .description(COORDINATORS[coordinator])
    .argument('<item...>', 'an id, a URL, a Markdown file or free text; the word `autonomous` may follow');
  for (const [name, { ciOnly, isSwitch, description }] of INPUT_TABLE) {
    if (!ciOnly) command.option(isSwitch ? `--${name}` : `--${name} <value>`, description);
  }
  command.action(async (words: string[], flags: Flags) => {
    const isAutonomous = words.length > 1 && words.at(-1) === 'autonomous';
    const { item, manner } = splitManner(isAutonomous ? words.slice(0, -1) : words);
    const preset: Partial<Record<InputName, string>> = {
      'anthropic-api-key': process.env.ANTHROPIC_API_KEY,
      mode: isAutonomous ? 'autonomous' : undefined,
      rigor: manner,
      // Commander reads `--no-x` as x turned off.
      'no-pr': String(!flags.pr),
      'no-brainstorm': String(!flags.brainstorm),
    };
    const inputs = parseInputs((name) => flags[camelCase(name)]?.toString() ?? preset[name]);
    const { runAtTerminal } = await import('./cli-job.ts');
    end(await runAtTerminal(coordinator, item, inputs));
  });
}

addExtractCommand(program, end);
addInit(program);
addErrands(program, end);

program
  .command('demo')
  .description('Run the whole flow on a sample project, with recorded model replies')
  .argument('[flow]', 'story or bug', 'story')
  .option('--dir <folder>', 'leave the repository in this folder')
  .action(async (flow: string, { dir }: { dir?: string }) => {
    const { runDemo } = await import('./cli-demo.ts');
    end(await runDemo(flow, dir));
  });

program
  .command('locate')
  .description("Rank the repository's files for a ticket, without a model")
  .argument('<text...>', 'the ticket, or - to read it from standard input')
  .option('--json', 'print an array of {path, score}')
  .action(async (words: string[], { json }: { json?: boolean }) => {
    const { locateCommand } = await import('../commands/locate.ts');
    console.log(await locateCommand(words.join(' '), json ?? false));
  });

addVisualQa(program, end);
addWatchCommands(program);

runToEnd(() => program.parseAsync().catch((error: unknown) => end(asStop(error))));
