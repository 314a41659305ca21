import { basename, dirname, resolve } from 'node:path';
import type { Case } from '../../harness/kernel/case.ts';
import { groupBy } from '../../harness/kernel/group-by.ts';
import type { Subject } from './case-files.ts';

const folderOf = ({ file }: Subject): string => basename(dirname(resolve(file)));

/** Cases of one name from several folders, such as those of findings, get their folder's name before their own. */
export function namedApart(subjects: readonly Subject[]): Subject[] {
  const namesakes = groupBy(subjects, ({ first }) => first.id);
  return subjects.map((subject) => {
    const { first, more } = subject;
    if (namesakes.get(first.id)!.every((other) => folderOf(other) === folderOf(subject))) return subject;
    const renamed = (set: Case): Case => ({ ...set, id: `${folderOf(subject)}/${set.id}` });
    return {
      ...subject,
      first: renamed(first),
      more: more && { ...more, inputSet: (index) => renamed(more.inputSet(index)) },
    };
  });
}
