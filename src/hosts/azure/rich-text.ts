import type TurndownService from 'turndown';
import { fenced } from '../../domain/inert.ts';

/** Older API versions do not say which format a text has. Azure stores Markdown with `<` escaped, so a tag tells. */
const HTML_TAG =
  /<\/?(div|p|br|span|ul|ol|li|a|img|b|i|u|s|strong|em|h[1-6]|pre|code|table|blockquote)(\s[^<>]*)?\/?>/i;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', '#39': "'", nbsp: ' ' };
const ENTITY = new RegExp(`&(${Object.keys(ENTITIES).join('|')});`, 'g');

export const hasHtml = (text: string): boolean => HTML_TAG.test(text);

/** A field or comment as Markdown, the same whichever editor wrote it. */
export async function toMarkdown(text: string, format?: string): Promise<string> {
  const markdown =
    format?.toLowerCase() !== 'markdown' && hasHtml(text)
      ? (await htmlConverter()).turndown(text)
      : text.replace(ENTITY, (_, name: string) => ENTITIES[name] ?? '');
  return withPlainTicks(markdown.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ')).trim();
}

/** Azure runs its HTML sanitiser over Markdown too, which would drop the `<T>` of `List<T>`. */
export const toStoredMarkdown = (markdown: string): string =>
  markdown.replace(ENTITY, '&amp;$1;').replaceAll('<', '&lt;');

/** For a Server, which has only HTML comments. Its sanitiser drops checkboxes, so they are written as text. */
export async function toHtml(markdown: string): Promise<string> {
  const { Marked } = await import('marked');
  return new Marked({
    breaks: true,
    renderer: {
      checkbox: ({ checked }) => (checked ? '[x] ' : '[ ] '),
      html: ({ text }) => toStoredMarkdown(text).replaceAll('\n', '<br>'),
    },
  }).parse(markdown);
}

const FENCE = /^ *(```|~~~)[\s\S]*?^ *\1/;
const TICKED = /\[ ?[x✓✔] ?\]|\\\[x\\\]|[☑☒✅✓✔]\ufe0f?/;
const EMPTY = /\[ ?\]|\\\[ \\\]|[☐⬜]\ufe0f?/;
const FENCE_OR_BOX = new RegExp(
  `${FENCE.source}|^([ >]*)(?:[-*+•] +)?(?:(${TICKED.source})|${EMPTY.source})(?![(:[]) *`,
  'gim',
);

/** The HTML editor has no checkboxes, so people type `[X]` or pick an emoji. */
const withPlainTicks = (markdown: string): string =>
  markdown.replace(FENCE_OR_BOX, (whole, fence?: string, indent?: string, ticked?: string) =>
    fence ? whole : `${indent}- [${ticked ? 'x' : ' '}] `,
  );

/** The part of the DOM that the rules use. */
interface Element {
  nodeName: string;
  parentNode: Element;
  children: ArrayLike<Element>;
  getAttribute(name: string): string | null;
  hasAttribute(name: string): boolean;
  closest(selector: string): Element | null;
  querySelector(selector: string): Element | null;
}

type Rule = [matches: (node: Element) => boolean, render: (content: string, node: Element) => string];

const named =
  (...names: string[]) =>
  (node: Element): boolean =>
    names.includes(node.nodeName);

const isList = named('UL', 'OL');

function listItem(content: string, node: Element): string {
  const list = node.parentNode;
  const number = Number(list.getAttribute('start') ?? 1) + Array.from(list.children).filter(named('LI')).indexOf(node);
  const bullet = list.nodeName === 'OL' ? `${number}. ` : '- ';
  return `${bullet}${content.trim().replace(/\n(?=.)/g, `\n${' '.repeat(bullet.length)}`)}\n`;
}

function tableRow(content: string, node: Element): string {
  const isFirst = node.closest('table')?.querySelector('tr') === node;
  return `\n|${content}${isFirst ? `\n|${' --- |'.repeat(node.children.length)}` : ''}\n`;
}

const tableCell = (content: string): string =>
  ` ${content
    .trim()
    .replace(/\s*\n\s*/g, ' ')
    .replaceAll('|', '\\|')} |`;

const RULES: Rule[] = [
  // Azure's editor makes a div of every line.
  [named('DIV'), (content) => `\n${content.trimEnd()}\n`],
  [named('LI'), listItem],
  [named('TR'), tableRow],
  [named('TH', 'TD'), tableCell],
  [named('THEAD', 'TBODY', 'TFOOT'), (content) => content],
  [named('INPUT'), (_, node) => (node.hasAttribute('checked') ? '[x] ' : '[ ] ')],
  [named('STYLE', 'SCRIPT'), () => ''],
  // The editor puts a nested list beside its item, and the lines of a code block in divs.
  [
    (node) => isList(node) && isList(node.parentNode),
    (content, node) => `${content.trimEnd().replace(/^/gm, node.parentNode.nodeName === 'OL' ? '   ' : '  ')}\n`,
  ],
  [(node) => named('CODE')(node) && named('PRE')(node.parentNode), (content) => content],
  [
    (node) => named('PRE')(node) && (!node.querySelector('code') || node.querySelector('div, br') != null),
    (content) => `\n\n${fenced(content.replace(/^\n/, ''))}\n\n`,
  ],
  // A criterion that was struck out must not read as one that stands.
  [
    (node) => named('S', 'STRIKE', 'DEL')(node) || /line-through/.test(node.getAttribute('style') ?? ''),
    (content) => `~~${content}~~`,
  ],
  // A mention is a link that leads nowhere.
  [(node) => node.hasAttribute('data-vss-mention'), (content) => content],
];

let converter: TurndownService | undefined;

export async function htmlConverter(): Promise<TurndownService> {
  if (converter) return converter;
  const { default: Turndown } = await import('turndown');
  converter = new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced', emDelimiter: '*', hr: '---', br: '' });
  // People type Markdown, paths and commands into the HTML editor, and mean them as typed.
  converter.escape = (text) => text;
  converter.addRule('bare link', {
    filter: (node) => node.nodeName === 'A' && node.getAttribute('href') === node.textContent,
    replacement: (content) => content,
  });
  for (const [filter, replacement] of RULES) converter.addRule('azure', { filter, replacement });
  return converter;
}
