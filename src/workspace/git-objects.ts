import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { oneAtATime } from '../domain/in-turn.ts';
import { failure } from '../domain/stop.ts';
import { oneLine } from '../domain/text.ts';

const IDLE_MS = 30_000;
const FOLDER_MODE = 40000;

interface Reader {
  child: ChildProcessWithoutNullStreams;
  chunks: AsyncIterator<Buffer>;
  complaint: Promise<string>;
}

interface GitObject {
  oid: string;
  type: string;
  size: number;
  content: Buffer;
}

/** An idle reader must not keep dx from ending. */
function hold({ child }: Reader, verb: 'ref' | 'unref'): void {
  for (const handle of [child, child.stdin, child.stdout, child.stderr]) (handle as Socket)[verb]();
}

/** Reads objects through one `git cat-file`, since starting git takes far longer than reading a file. */
export class GitObjects {
  private reader?: Reader;
  private idle?: NodeJS.Timeout;
  private readonly inTurn = oneAtATime();

  constructor(private readonly start: (args: string[]) => ChildProcessWithoutNullStreams) {}

  /** Undefined if there is no such object. */
  info(name: string): Promise<Omit<GitObject, 'content'> | undefined> {
    return this.ask('info', name);
  }

  async read(oid: string): Promise<Buffer> {
    const found = await this.ask('contents', oid);
    if (!found) throw failure(`git has no object ${oid}.`, 'Fetch or clone the repository again.');
    return found.content;
  }

  /** The folders directly in the tree `name`, with their ids. None if there is no such tree. */
  async foldersIn(name: string): Promise<{ name: string; oid: string }[]> {
    const tree = await this.ask('contents', name);
    if (tree?.type !== 'tree') return [];
    // An entry is its mode, its name, and its id as bytes.
    const entry = new RegExp(`(\\d+) ([^\\0]+)\\0([^]{${tree.oid.length / 2}})`, 'gy');
    const bytesOf = (text = ''): Buffer => Buffer.from(text, 'latin1');
    return [...tree.content.toString('latin1').matchAll(entry)]
      .filter(([, mode]) => Number(mode) === FOLDER_MODE)
      .map(([, , name, oid]) => ({ name: bytesOf(name).toString(), oid: bytesOf(oid).toString('hex') }));
  }

  private open(): Reader {
    const child = this.start(['cat-file', '--batch-command']);
    child.on('error', () => {});
    return { child, chunks: child.stdout[Symbol.asyncIterator](), complaint: text(child.stderr) };
  }

  private close(): void {
    this.reader?.child.stdin.end();
    this.reader?.child.stdout.destroy();
    this.reader = undefined;
  }

  private async ask(verb: 'info' | 'contents', name: string): Promise<GitObject | undefined> {
    // A line break would start a second request.
    if (name.includes('\n')) return undefined;
    return this.inTurn(async () => {
      clearTimeout(this.idle);
      const reader = this.reader ?? this.open();
      this.reader = reader;
      hold(reader, 'ref');
      reader.child.stdin.write(`${verb} ${name}\n`);
      const found = await this.answerOf(reader, verb === 'contents').catch((error: unknown) => {
        this.close();
        throw error;
      });
      hold(reader, 'unref');
      this.idle = setTimeout(() => this.close(), IDLE_MS).unref();
      return found;
    });
  }

  private async answerOf({ chunks, complaint }: Reader, hasContent: boolean): Promise<GitObject | undefined> {
    const more = async (): Promise<Buffer> => {
      const { value } = await chunks.next();
      if (value) return value;
      throw failure(`git cat-file failed: ${oneLine(await complaint)}`, 'Mend that and run dx again.');
    };
    let head = await more();
    while (!head.includes('\n')) head = Buffer.concat([head, await more()]);
    const start = head.indexOf('\n') + 1;
    const [, oid, type = '', digits] = /^(\w+) (\w+) (\d+)\n/.exec(head.toString('latin1', 0, start)) ?? [];
    if (!oid) return undefined;
    const size = Number(digits);
    const parts = [head.subarray(start)];
    // A line break follows the content.
    for (let length = head.length - start; hasContent && length <= size; length += (parts.at(-1) as Buffer).length)
      parts.push(await more());
    return { oid, type, size, content: Buffer.concat(parts).subarray(0, size) };
  }
}
