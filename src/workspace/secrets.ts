import { patternSpans, type Span } from './secret-patterns.ts';

/** A shorter value would match ordinary text. */
const SHORTEST_KNOWN = 8;

const unwrapped = (text: string): string => text.replace(/[\r\n]/g, '');

/** The base64 characters that depend on `bytes` alone, when `offset` other bytes come before them. */
function base64Core(bytes: Buffer, offset: number, encoding: 'base64' | 'base64url'): string {
  const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString(encoding);
  return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
}

function formsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const hex = bytes.toString('hex');
  const urlEncoded = [encodeURIComponent(value), new URLSearchParams({ '': value }).toString().slice(1)];
  return [
    unwrapped(value),
    hex,
    hex.toUpperCase(),
    ...urlEncoded.flatMap((form) => [form, form.replace(/%../g, (code) => code.toLowerCase())]),
    ...[0, 1, 2].flatMap((offset) => [base64Core(bytes, offset, 'base64'), base64Core(bytes, offset, 'base64url')]),
  ];
}

/** In order, with overlapping spans joined. */
function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else result.push({ ...span });
  }
  return result;
}

function without(text: string, spans: Span[]): string {
  let result = '';
  let position = 0;
  for (const { start, end } of spans) {
    result += `${text.slice(position, start)}[redacted]${text.slice(start, end).replace(/[^\r\n]/g, '')}`;
    position = end;
  }
  return result + text.slice(position);
}

/** Finds the run's own credentials, also when they are encoded, and anything shaped like someone else's. */
export class SecretScanner {
  readonly #forms: string[];

  constructor(known: string[]) {
    const values = known.map((value) => value.trim()).filter((value) => value.length >= SHORTEST_KNOWN);
    this.#forms = [...new Set(values.flatMap(formsOf))];
  }

  /** The first scan loads and compiles the rules. */
  async preload(): Promise<void> {
    await patternSpans('');
  }

  /** Lines count from 1. `kind` is a noun, such as "github token", and never holds the secret. */
  async find(text: string): Promise<{ line: number; kind: string }[]> {
    let line = 1;
    let position = 0;
    return (await this.#spans(text)).map(({ start, kind }) => {
      for (; position < start; position++) if (text[position] === '\n') line++;
      return { line, kind };
    });
  }

  /** Keeps the number of lines. */
  async redact(text: string): Promise<string> {
    return without(text, await this.#spans(text));
  }

  /** Hides only the known values. */
  mask(text: string): string {
    return without(text, merged(this.#knownSpans(text)));
  }

  async #spans(text: string): Promise<Span[]> {
    return merged([...this.#knownSpans(text), ...(await patternSpans(text))]);
  }

  /** Looks across line breaks, since `base64` and `xxd` wrap what they print. */
  #knownSpans(text: string): Span[] {
    const flat = unwrapped(text);
    const forms = this.#forms.filter((form) => flat.includes(form));
    if (forms.length === 0) return [];
    const origins: number[] = [];
    for (let index = 0; index < text.length; index++) {
      if (text[index] !== '\n' && text[index] !== '\r') origins.push(index);
    }
    const spans: Span[] = [];
    for (const form of forms) {
      for (let at = flat.indexOf(form); at >= 0; at = flat.indexOf(form, at + form.length)) {
        const [start = 0, last = 0] = [origins[at], origins[at + form.length - 1]];
        spans.push({ start, end: last + 1, kind: 'credential of this run' });
      }
    }
    return spans;
  }
}
