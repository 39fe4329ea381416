import { type Git, splitNul } from './git.ts';

/** Git's configuration, read once. Section and variable names are in lower case, and of several values the last counts. */
export async function configOf(git: Git): Promise<Map<string, string>> {
  const entries = splitNul(await git.fact(['config', '-z', '--list'])).map((entry): [string, string] => {
    const end = entry.indexOf('\n');
    // A variable without a value is true.
    return end < 0 ? [entry, 'true'] : [entry.slice(0, end), entry.slice(end + 1)];
  });
  return new Map(entries);
}

export const isTurnedOn = async (git: Git, key: string): Promise<boolean> =>
  !/^(false|no|off|0*)$/i.test((await configOf(git)).get(key.toLowerCase()) ?? '');

/** The same git, which reads its configuration again if that depends on the branch. */
export async function afterSwitch(git: Git): Promise<Git> {
  const dependsOnBranch = [...(await configOf(git)).keys()].some((key) => key.startsWith('includeif.onbranch:'));
  return dependsOnBranch ? git.configured([]) : git;
}
