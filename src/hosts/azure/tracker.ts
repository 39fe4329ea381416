import type { Tracker } from '../../domain/hosts.ts';
import { oneAtATime } from '../../domain/in-turn.ts';
import type { Comment } from '../../domain/work-item.ts';
import { downloadImages } from './attachments.ts';
import { AzureClient, type Connection } from './client.ts';
import { readComments, writeComment } from './comments.ts';
import { editorsSince, lastTagging, type Tagging } from './history.ts';
import { isListed, mayContribute, mayEditItem } from './rights.ts';
import { bodyOf, kindOf, pageOf, readItem, tagsOf, workItemId } from './work-items.ts';

export interface AzureTrackerOptions extends Connection {
  project: string;
  id: string | number;
  /** Goes ahead of the id in the names of branches and folders. */
  idPrefix?: string;
  /** The forge's `repository`. An item may be worked on in several, and each has its own comments. */
  codeRepository: string;
  /** People, teams and groups. If there are none: whoever has "Contribute" on the code's repository. */
  starters?: string[];
  /** People, teams and groups. If there are none: whoever may edit work items in the item's area. */
  answerers?: string[];
}

export interface AzureTracker extends Tracker {
  /** Who last added `tag`, and when. Undefined if the item does not carry it now. */
  taggedBy(tag: string): Promise<Tagging | undefined>;
  /** Who has changed the item's text after that time. */
  editorsSince(time: string): Promise<string[]>;
  /** Such as `Shop\Web\Checkout`. */
  areaPath(): Promise<string>;
}

export function azureTracker(options: AzureTrackerOptions, client = new AzureClient(options)): AzureTracker {
  const { project, codeRepository } = options;
  const address = { client, project, id: workItemId(options.id) };
  const verdicts = new Map<string, boolean>();
  // Overlapping calls would each find no comment, and each post one.
  const inTurn = oneAtATime();

  function decide(user: string, right: 'start' | 'answer'): Promise<boolean> {
    const setting = right === 'start' ? 'starters' : 'answerers';
    const entries = (options[setting] ?? []).map((entry) => entry.trim()).filter(Boolean);
    if (entries.length > 0) return isListed(address, user, entries, setting);
    return right === 'start' ? mayContribute(address, user, codeRepository) : mayEditItem(address, user);
  }

  async function may(user: string, right: 'start' | 'answer'): Promise<boolean> {
    if (!user) return false;
    const question = `${right} ${user.toLowerCase()}`;
    const verdict = verdicts.get(question) ?? (await decide(user, right));
    verdicts.set(question, verdict);
    return verdict;
  }

  /** A tick in one of our comments is an answer, so it counts only if whoever edited it last may answer. */
  async function comments(): Promise<Comment[]> {
    const all = await readComments(address, codeRepository);
    for (const comment of all.filter(({ key }) => key !== undefined)) {
      const unticked = comment.body.replace(/^(\s*[-*] +\\?\[)x/gim, '$1 ');
      if (unticked !== comment.body && !(await may(comment.author, 'answer'))) comment.body = unticked;
    }
    return all;
  }

  return {
    hasComments: true,
    async fetch() {
      const item = await readItem(address);
      return {
        id: `${options.idPrefix ?? ''}${address.id}`,
        reference: `AB#${address.id}`,
        url: pageOf(address),
        kind: kindOf(item.fields),
        title: item.fields['System.Title'],
        body: await bodyOf(address, item),
        // The path's first part is the project, which stands for no sprint.
        sprint: /\\([^\\]+)$/.exec(String(item.fields['System.IterationPath']))?.[1],
        labels: tagsOf(item.fields['System.Tags']),
        comments: await comments(),
      };
    },
    attachments: (markdown) => downloadImages(address, markdown),
    comments,
    upsertComment: (key, markdown) =>
      inTurn(() => writeComment(address, { key, repository: codeRepository }, markdown)),
    may,
    openBugs: async (filter) => (await import('./bugs.ts')).openBugs({ ...options, ...address }, filter),
    addLabels: async (labels) => (await import('./bugs.ts')).addTags(address, labels),
    taggedBy: (tag) => lastTagging(address, tag),
    editorsSince: (time) => editorsSince(address, time),
    areaPath: async () => (await readItem(address)).fields['System.AreaPath'],
  };
}
