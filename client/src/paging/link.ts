import LinkHeader from 'http-link-header';
import { clip } from '#shared';
import { type Answer, badAnswer, header } from '../calls/answer.js';
import { resolveNext } from './next-url.js';
import type { Pager } from './pager.js';

function nextIn(answer: Answer): string | undefined {
  const text = header(answer, 'link') ?? '';
  try {
    return LinkHeader.parse(text).rel('next')[0]?.uri;
  } catch {
    throw badAnswer(answer, `has a Link header that cannot be read: ${clip(text.replace(/\?[^>]*/g, '?…'))}`);
  }
}

export const link: Pager = ({ answer }) => resolveNext(answer, nextIn(answer));
