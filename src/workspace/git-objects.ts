import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { oneAtATime } from '../domain/in-turn.ts';
import { failure } from '../domain/stop.ts';
import { oneLine } from '../domain/text.ts';

const IDLE_MS = 30_000;

interface Reader {
  child: ChildProcessWithoutNullStreams;
  chunks: AsyncIterator<Buffer>;
  complaint: Promise<string>;
}

interface GitObject {
  oid: string;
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
  async info(name: string): Promise<Omit<GitObject, 'content'> | undefined> {
    // A line break would start a second request.
    return name.includes('\n') ? undefined : this.ask('info', name);
  }

  async read(oid: string): Promise<Buffer> {
    const found = await this.ask('contents', oid);
    if (!found) throw failure(`git has no object ${oid}.`, 'Fetch or clone the repository again.');
    return found.content;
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

  private ask(verb: 'info' | 'contents', name: string): Promise<GitObject | undefined> {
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
    const [, oid, digits] = /^(\w+) \w+ (\d+)\n/.exec(head.toString('latin1', 0, start)) ?? [];
    if (!oid) return undefined;
    const size = Number(digits);
    const parts = [head.subarray(start)];
    // A line break follows the content.
    for (let length = head.length - start; hasContent && length <= size; length += (parts.at(-1) as Buffer).length)
      parts.push(await more());
    return { oid, size, content: Buffer.concat(parts).subarray(0, size) };
  }
}
