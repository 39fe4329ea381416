import type { Background } from '../../agents/agents.ts';
import { parseSlashCommand } from '../../domain/slash-command.ts';
import { cutMiddle, oneLine, tagged } from '../../domain/text.ts';
import type { Comment } from '../../domain/work-item.ts';
import type { Context } from '../context.ts';
import { takeHandOff } from '../delegation/received.ts';
import { READINESS, STORY } from '../documents.ts';

export const QUESTIONS_KEY = 'questions';
const COMMENTS_LIMIT = 100_000;

/** The work item as agents see it. */
export interface Ticket extends Background {
  /** Without tags, for ranking files. */
  plain: string;
}

export async function commentsThatCount({ item, tracker, options, run }: Context): Promise<Comment[]> {
  const counted: Comment[] = [];
  for (const comment of item.comments) {
    if (comment.key !== undefined || parseSlashCommand(comment.body)) continue;
    const isSeen = Date.parse(comment.updatedAt) <= Date.parse(options.approvedAt);
    if (isSeen || (await tracker.may(comment.author, 'answer'))) counted.push(comment);
    else run.note('A comment that an outsider wrote after the run was approved was not read.');
  }
  return counted;
}

/** Our questions, wherever a person has ticked or answered them. */
export async function answeredQuestions({ item, run }: Context): Promise<string[]> {
  const answered: string[] = [];
  for (const [index, { key, body }] of item.comments.entries()) {
    if (!key?.startsWith(QUESTIONS_KEY)) continue;
    const { checkboxes } = await import('../../domain/markdown-lists.ts');
    const hasReply = item.comments
      .slice(index + 1)
      .some((later) => later.key === undefined && !parseSlashCommand(later.body));
    if (hasReply || checkboxes(body).some((box) => box.checked)) answered.push(body);
  }
  return [...answered, ...(run.isEdited(READINESS) ? [run.read(READINESS) ?? ''] : [])];
}

export async function fetchTicket(context: Context): Promise<Ticket> {
  const { run, item, tracker } = context;
  const comments = (await commentsThatCount(context)).map(
    ({ author, body }) => `**${author || 'A deleted user'}:**\n\n${body.trim()}`,
  );
  const discussion = comments.length > 0 ? `## Comments\n\n${cutMiddle(comments.join('\n\n'), COMMENTS_LIMIT)}` : '';
  const name = item.kind === 'bug' || run.state.coordinator === 'dx-bug-all' ? 'raw-bug.md' : STORY;
  const approved = context.options.isContinuation && run.read(name);
  const plain = await run.document(
    name,
    approved || [`# ${oneLine(item.title)}`, item.body.trim(), discussion].filter(Boolean).join('\n\n'),
  );
  const { images, notes } = await tracker.attachments(plain);
  for (const note of notes) run.note(note);
  const answers = (await answeredQuestions(context)).map((text) => tagged('questions_asked_before', text));
  return { plain, images, text: [tagged('ticket', plain), ...answers, ...(await takeHandOff(context))].join('\n') };
}
