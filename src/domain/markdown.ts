import { BOLD_LEVEL, type Heading, headingAt, type Line, scanLines, textOf } from './markdown-lines.ts';
import { ellipsis, oneLine } from './text.ts';

export { code, fenced, inert, inertLine, plainLine } from './inert.ts';

const TITLE_LIMIT = 120;

/** A heading's words, without letter case, emphasis, punctuation or a number in front. */
const nameOf = (heading: string): string =>
  oneLine(heading.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ')).replace(/^(\d+ )+/, '');

/** A short line such as `Notes:`, the weakest kind of heading. */
const labelOf = ({ kind, text }: Line): Heading | undefined =>
  kind === 'prose' && /^\p{L}[\p{L} ]{0,40}:\s*$/u.test(text)
    ? { text, level: BOLD_LEVEL + 1, underlined: false }
    : undefined;

/** The source of the section with that heading, its subsections included. Empty if there is none. */
export function textUnder(markdown: string, heading: string): string {
  const { lines } = scanLines(markdown);
  const headings = lines.flatMap((line, index) => {
    const found = headingAt(lines, index) ?? labelOf(line);
    return found ? { ...found, index } : [];
  });
  const named = headings.filter(({ text }) => nameOf(text) === nameOf(heading));
  const start = named.find(({ level }) => level < BOLD_LEVEL) ?? named[0];
  if (!start) return '';
  const end = headings.find(({ index, level }) => index > start.index && level <= start.level);
  return textOf(lines.slice(start.index + (start.underlined ? 2 : 1), end?.index))
    .replace(/^\s*\n/, '')
    .trimEnd();
}

/**
 * The title is the front matter's, else the heading at the top or the first of level 1, else the first line.
 * The body is the rest. A first line that is too long for a title stays in it.
 */
export function splitTitle(markdown: string): { title: string; body: string } {
  const source = textOf(scanLines(markdown).lines).trim();
  const [frontMatter = ''] = /^---[ \t]*\n(?=[\w-]+:).*?\n(?:---|\.\.\.)[ \t]*(?:\n|$)/s.exec(source) ?? [];
  const content = source.slice(frontMatter.length).trim();
  const [, value = ''] = /^title:[ \t]*(?:[>|][+-]?$)?(.*(?:\n[ \t]+.*)*)/im.exec(frontMatter) ?? [];
  const declared = oneLine(value).replace(/^(["'])(.*)\1$/, '$2');
  if (declared) return { title: declared, body: content };

  const { lines } = scanLines(content);
  const first = lines.findIndex((line) => /prose|code/.test(line.kind) && line.text.trim() !== '');
  const levelOne = lines.findIndex((_, index) => headingAt(lines, index)?.level === 1);
  const index = headingAt(lines, first) || levelOne < 0 ? first : levelOne;
  const heading = headingAt(lines, index);
  const title = oneLine(heading?.text ?? lines[index]?.text ?? '');
  if (!heading && (title.length > TITLE_LIMIT || lines[index]?.kind !== 'prose')) {
    return { title: ellipsis(title, TITLE_LIMIT), body: content };
  }
  return { title, body: textOf(lines.toSpliced(index, heading?.underlined ? 2 : 1)).trim() };
}
