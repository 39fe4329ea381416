import { Lexer, type Token, type Tokens } from 'marked';
import { textUnder } from './markdown.ts';
import { BOLD_LEVEL, headingAt, scanLines } from './markdown-lines.ts';

const itemsIn = (tokens: Token[]): Tokens.ListItem[] =>
  tokens.flatMap((token) => (token.type === 'list' ? (token as Tokens.List).items : []));

/** The top-level list items, with typed bullets and boxes spelled as the lexer knows them. */
function listItems(markdown: string): Tokens.ListItem[] {
  const { lines } = scanLines(markdown);
  const margin = new RegExp(`^${/^[ \t]*/.exec(lines[0]?.text ?? '')?.[0]}`);
  const source = lines.map((line, index) => {
    const text = line.text.replace(margin, '');
    if (line.kind !== 'prose') return text;
    // Without the blank line, a heading in bold would continue the item above it.
    if (headingAt(lines, index)?.level === BOLD_LEVEL) return `\n${text}`;
    return text
      .replace(/^(\s*)[-*+•◦▪–][\t\u00A0]|^(\s*)[•◦▪–] /, '$1$2- ')
      .replace(/^(\s*(?:[-*+]|\d+[.)])\s+)\[ ?(?:([x✓✔]) ?)?\](?![([])\s*/i, (_, marker: string, tick?: string) =>
        tick ? `${marker}[x] ` : `${marker}[ ] `,
      );
  });
  return itemsIn(new Lexer().lex(source.join('\n')));
}

/** The source of each top-level list item in the section with that heading, without its checkbox. */
export const listUnder = (markdown: string, heading: string): string[] =>
  listItems(textUnder(markdown, heading))
    .map((item) => item.text.trim())
    .filter((text) => text !== '' && text !== '[ ]');

/** Every checkbox, nested ones too, but none that is quoted. `text` stops where a sub-list starts. */
export function checkboxes(markdown: string): { text: string; checked: boolean }[] {
  const boxesOf = (item: Tokens.ListItem): { text: string; checked: boolean }[] => {
    const nested = itemsIn(item.tokens).flatMap(boxesOf);
    if (!item.task) return nested;
    const blocks = new Lexer().lex(item.text);
    const subList = blocks.findIndex((block, index) => index > 0 && block.type === 'list');
    const own = subList < 0 ? blocks : blocks.slice(0, subList);
    const text = own.map((block) => block.raw).join('');
    return [{ text: text.trim(), checked: item.checked === true }, ...nested];
  };
  return listItems(markdown).flatMap(boxesOf);
}
