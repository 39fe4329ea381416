import { describe, expect, it } from 'vitest';
import { splitTitle, textUnder } from '../../src/domain/markdown.ts';
import { checkboxes, listUnder } from '../../src/domain/markdown-lists.ts';

describe('listUnder', () => {
  it.each([
    '# T\n## Acceptance criteria\n- one\n- `two`\n## Notes\n- no',
    '\uFEFF#### ACCEPTANCE CRITERIA: ##\r\n\r\n* [ ] one\r\n* [X] `two`\r\n# Notes\r\n- no',
    'Acceptance Criteria\n---\n1) one\n\n2) `two`\n\nNotes\n---\n- no',
    '**Acceptance criteria:**\n+ one\n+ `two`\n**Notes**\n- no',
    'Acceptance criteria:\n• one\n• `two`\n\nNotes:\n- no',
    '## 2. Acceptance criteria\n\n    - one\n    - `two`',
    '## Acceptance criteria\n- one\n**Also**\n- `two`\n- [ ]\n',
    '```\n## Acceptance criteria\n- no\n```\n## Acceptance criteria\n- one\n~~~\n# x\n- no\n~~~\n- `two`',
    '<!--\n## Acceptance criteria\n- no\n-->\n## Acceptance criteria\n<!-- - no -->\n- one\n- `two`',
  ])('reads %j', (markdown) => {
    expect(listUnder(markdown, 'Acceptance criteria')).toEqual(['one', '`two`']);
  });

  it('keeps a sub-list with its item', () => {
    expect(listUnder('## A\n- one\n  - more\n- [x](url)', 'a')).toEqual(['one\n- more', '[x](url)']);
  });
});

describe('textUnder', () => {
  it('takes in subsections, and is empty for a missing section', () => {
    const markdown = '## A\r\n\r\ntext\r\n### Sub\r\nmore\r\n\r\n## B\r\nno';
    expect([textUnder(markdown, 'a'), textUnder(markdown, 'c')]).toEqual(['text\n### Sub\nmore', '']);
  });
});

describe('checkboxes', () => {
  it('reads typed and nested boxes, but none in code or quotes', () => {
    const markdown =
      '\uFEFF- [X] a\r\n  - [] b\r\n  - answer\r\n\r\n1. [x ] c\r\n\r\n```\r\n- [x] no\r\n```\r\n> - [x] no';
    expect(checkboxes(markdown)).toEqual([
      { text: 'a', checked: true },
      { text: 'b', checked: false },
      { text: 'c', checked: true },
    ]);
  });
});

describe('splitTitle', () => {
  it.each([
    ['\uFEFF---\r\nTitle: "Fix: #1"\r\nkind: bug\r\n---\r\nBody', 'Fix: #1', 'Body'],
    ['---\ntitle: >\n  Fix\n  it\n---\nBody', 'Fix it', 'Body'],
    ['---\nkind: bug\n---\n\n## Fix it\nBody', 'Fix it', 'Body'],
    ['Fix it\n===\nBody', 'Fix it', 'Body'],
    ['**Fix it**\nBody', 'Fix it', 'Body'],
    ['Draft\n# Fix it\nBody', 'Fix it', 'Draft\nBody'],
    ['Fix it\n\n## Details\n```\n# no\n```', 'Fix it', '## Details\n```\n# no\n```'],
    ['#12 is back', '#12 is back', ''],
    ['a'.repeat(200), `${'a'.repeat(119)}…`, 'a'.repeat(200)],
    [' \n', '', ''],
  ])('splits %j', (markdown, title, body) => {
    expect(splitTitle(markdown)).toEqual({ title, body });
  });
});
