import { involvedIn } from './estimates';
import { BaselineEntry } from '../api/baseline';
import { memo, sortedBy } from '../kube/collections';
import { Fingerprints } from '../rules/fingerprint';
import { Judged, SEVERITY_ORDER } from '../rules/judgement';

type Known = Pick<BaselineEntry, 'rule' | 'severity' | 'workloads'> & { readonly fingerprint?: string };

const OUT_OF_ROOM = ['unschedulable', 'replicas-pending'] as const;

/**
 * The findings of an earlier check, among which a later one looks for its own. Most go by their fingerprint alone.
 *
 * A shortage is one finding for several workloads, and a change of counts can move it from one of them to another. So
 * it is known if each workload that it leaves short was involved in one before.
 */
export class KnownFindings<T extends Known> {
  private readonly byKey = new Map<string | undefined, T[]>();
  private readonly matched = new Set<T>();

  /** @param fingerprints Those of the later check. */
  constructor(
    private readonly known: readonly T[],
    private readonly fingerprints: Fingerprints,
  ) {
    for (const each of known) {
      const keys = [each.fingerprint, ...(each.workloads ?? []).map((id) => shortageKey(each.rule, id))];
      for (const key of keys) memo(this.byKey, key, () => []).push(each);
    }
  }

  /** The finding as it was known; undefined if it is new, or has spread to another workload. */
  public match(finding: Judged): T | undefined {
    const candidates = this.keysOf(finding).map((keys) => keys.flatMap((key) => this.byKey.get(key) ?? []));
    candidates.flat().forEach((each) => this.matched.add(each));
    if (candidates.some(({ length }) => length === 0)) return undefined;
    // Each workload was known at its gravest, and all of them together only at the mildest of those.
    const bySeverity = (some: T[]) => sortedBy(some, ({ severity }) => [SEVERITY_ORDER.indexOf(severity)]);
    return bySeverity(candidates.map((some) => bySeverity(some)[0])).at(-1);
  }

  /** Those that nothing given to `match` has had to do with. */
  public unmatched(): T[] {
    return this.known.filter((each) => !this.matched.has(each));
  }

  /** For each workload that the finding speaks for, the keys that it may have been known by. */
  private keysOf(finding: Judged): string[][] {
    const { rule, workload, fellows = [], shared, isCrowdedOut } = finding;
    const isOfCounts = rule === 'replicas-pending' || isCrowdedOut || new Set(involvedIn(finding)).size > 1;
    // A workload that could not land on an empty node has a fault of its own, which no shortage accounts for.
    if (!isOfCounts) return [[this.fingerprints.of(finding)]];
    const rules = isOutOfRoom(rule) ? OUT_OF_ROOM : [rule];
    return [workload!, ...fellows].map((short) => [
      ...rules.map((each) => this.fingerprints.of({ ...finding, rule: each, workload: short })),
      ...(shared ? [shortageKey(rule, short.id)] : []),
    ]);
  }
}

function isOutOfRoom(rule: string): boolean {
  return OUT_OF_ROOM.some((each) => each === rule);
}

function shortageKey(rule: string, workload: string): string {
  return `${isOutOfRoom(rule) ? 'room' : rule} ${workload}`;
}
