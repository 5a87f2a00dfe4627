/** Whether some value of a placeholder could make a name or a selector match. */
import { PLACEHOLDER } from './find';
import { nameFor } from './replace';
import { formatPath } from '../../kube/api-server/wording';
import { unlessEmpty } from '../../kube/collections';
import { own } from '../../kube/labels';
import { valueMeets } from '../../kube/selectors';
import { Labels, Requirement } from '../../kube/types';
import { UNKNOWN_CLASS } from '../../kube/unknown';
import { CLUSTER_SCOPED, Entry } from '../inventory';

/** The texts with a placeholder that something depends on. Empty if it holds as it is, and undefined if it never can. */
export type Condition = readonly string[] | undefined;

/** Gives the text that the user wrote for a value, which may be a stand-in. */
export type Spelling = (value?: string) => string;

const NAME = /^metadata\.name$/;
export const NAMESPACE = /^metadata\.namespace$/;

export function allOf(parts: readonly Condition[]): Condition {
  return parts.includes(undefined) ? undefined : parts.flatMap((part) => part!);
}

export function anyOf(ways: readonly Condition[]): Condition {
  return ways.some((way) => way?.length === 0) ? [] : anyOther(ways);
}

/** The same for what is known to fail, so that a way which holds as it is does not help. */
export function anyOther(ways: readonly Condition[]): Condition {
  return unlessEmpty(ways.flatMap((way) => way ?? []));
}

/** That one of these fields gets another value. */
export function mayChange({ placeholders }: Entry, fields: RegExp): Condition {
  return unlessEmpty(placeholders.filter(({ path }) => fields.test(formatPath(path))).map(({ text }) => text));
}

/** That the API server takes the object. */
export function mayExist({ rejected, isLeftOut, placeholders }: Entry): Condition {
  return isLeftOut ? placeholders.map(({ text }) => text) : rejected ? undefined : [];
}

export function spellingIn(entry: Entry, fields: RegExp): Spelling {
  const texts = mayChange(entry, fields) ?? [];
  return (value = '') => texts.find((text) => ['', UNKNOWN_CLASS, nameFor(text)].includes(value)) ?? value;
}

/** `logs-${ENV}` may be `logs-prod` or `${NAME}`, and is never `data` or `logs-old-${ENV}`. */
export function mayEqual(left: string, right: string): Condition {
  if (left === right) return [];
  if (String(left.match(PLACEHOLDER)) === String(right.match(PLACEHOLDER))) return undefined;
  const [one, other] = [left, right].map((text) => text.replace(PLACEHOLDER, '\0').split('\0'));
  if (one.length === 1) return fits(left, other) ? [right] : undefined;
  if (other.length === 1) return fits(right, one) ? [left] : undefined;
  const beginAlike = one[0].startsWith(other[0]) || other[0].startsWith(one[0]);
  const endAlike = one.at(-1)!.endsWith(other.at(-1)!) || other.at(-1)!.endsWith(one.at(-1)!);
  return beginAlike && endAlike ? [left, right] : undefined;
}

/** Whether the text is these pieces in order, with anything between them. */
function fits(text: string, [first, ...rest]: readonly string[]): boolean {
  const last = rest.pop()!;
  let end = first.length;
  for (const piece of rest) {
    const start = text.indexOf(piece, end);
    if (start < 0) return false;
    end = start + piece.length;
  }
  return text.startsWith(first) && text.slice(end).endsWith(last);
}

function mayShareNamespace(one: Entry, other: Entry): Condition {
  if ([one, other].some(({ groupKind }) => CLUSTER_SCOPED.has(groupKind))) return [];
  return mayEqual(spellingIn(one, NAMESPACE)(one.namespace), spellingIn(other, NAMESPACE)(other.namespace));
}

/** That a name, as it is written in `user`, leads to `target`. */
export function mayName(user: Entry, name: string, target: Entry): Condition {
  return allOf([mayEqual(name, spellingIn(target, NAME)(target.name)), mayShareNamespace(user, target)]);
}

export function maySelect(
  requirements: readonly Requirement[],
  asked: Spelling,
  labels: Labels,
  given: Spelling,
): Condition {
  return allOf(
    requirements.map((requirement) => {
      const value = own(labels, requirement.key);
      if (valueMeets(requirement, value)) return [];
      if (requirement.operator !== 'In' || value === undefined) return undefined;
      return anyOf((requirement.values ?? []).map((each) => mayEqual(asked(each), given(value))));
    }),
  );
}
