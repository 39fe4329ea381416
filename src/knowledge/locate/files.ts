import { lstatSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { openRepository, splitNul } from '../../workspace/git.ts';

export type Kind = 'source' | 'test' | 'other';

const MAX_BYTES = 1_000_000;
const MAX_MEAN_LINE = 500;
/** As in git, a file's start tells what it is. */
const SAMPLE_BYTES = 8000;

const LEFT_OUT =
  /(^|\/)(\.ai|\.git|\.yarn|node_modules|bower_components|_?vendor(ed)?|third[-_]?party)\/|[.-]min\.(js|css)$|\.(js|css)\.map$|(\.lock|\.lockfile|[.-]lock\.(json|yaml|hcl)|shrinkwrap\.json|(^|\/)go\.sum)$/i;
const TEST =
  /(^|[/._-])(tests?[/._-]|(__tests__|__mocks__|testing|testdata|fixtures|specs?|e2e)\/)|[._](spec|e2e|cy)\.|[a-z](Tests?|Spec)[./]|(^|[/.])Tests?[A-Z./]/;
const ASIDE = /(^|\/)(docs?|examples?|samples?|bench(marks?|es)?|dist)\/|\.d\.[cm]?ts$/i;
const PROSE_OR_DATA =
  /\.(md|mdx|markdown|rst|txt|adoc|tex|pot?|svg|csv|tsv|jsonl?|ya?ml|toml|ini|cfg|xml|ipynb|snap|log|patch|diff)$|(^|\/)\.?[^./]+$/i;

export function kindOf(path: string): Kind {
  if (PROSE_OR_DATA.test(path)) return 'other';
  if (TEST.test(path)) return 'test';
  return ASIDE.test(path) ? 'other' : 'source';
}

export async function trackedPaths(root: string): Promise<string[]> {
  const git = await openRepository(root);
  return splitNul(await git.with({}, root).run(['ls-files', '-z']));
}

/** A file's bytes without a BOM, or undefined if it is missing or not worth searching. */
export type Reader = (path: string) => Buffer | undefined;

/** Reads synchronously, which for many small files is several times faster. */
export function readerOf(root: string): Reader {
  const realFolders = new Map([
    ['.', true],
    ['/', false],
  ]);
  const isRealFolder = (path: string): boolean => {
    const real =
      realFolders.get(path) ??
      (posix.basename(path) !== '..' && isRealFolder(posix.dirname(path)) && lstatSync(join(root, path)).isDirectory());
    realFolders.set(path, real);
    return real;
  };

  return (path) => {
    if (LEFT_OUT.test(path)) return undefined;
    try {
      if (!isRealFolder(posix.dirname(path))) return undefined;
      const file = `${root}/${path}`;
      const stats = lstatSync(file);
      if (!stats.isFile() || stats.size > MAX_BYTES) return undefined;
      const bytes = readFileSync(file);
      if (bytes.subarray(0, SAMPLE_BYTES).includes(0) || isMinified(bytes)) return undefined;
      return bytes.toString('latin1', 0, 3) === '\xef\xbb\xbf' ? bytes.subarray(3) : bytes;
    } catch {
      // Deleted, outside a sparse checkout or unreadable: the other files can still be ranked.
      return undefined;
    }
  };
}

function isMinified(bytes: Buffer): boolean {
  let end = -1;
  for (let lines = 1; lines * MAX_MEAN_LINE < bytes.length; lines++) {
    end = bytes.indexOf(10, end + 1);
    if (end < 0) return true;
  }
  return false;
}
