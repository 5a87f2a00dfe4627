import { BaselineEntry } from '../api/baseline';
import { Workload } from '../input/workload';
import { memo, sortedBy } from '../kube/collections';
import { listed } from '../kube/wording';
import { Fingerprints } from '../rules/fingerprint';
import { Judged, SEVERITY_ORDER } from '../rules/judgement';

type Known = Pick<BaselineEntry, 'rule' | 'severity' | 'workloads'> & { readonly fingerprint?: string };

interface Recognition<T> {
  /** The finding as it was known; undefined if it is new. */
  readonly known?: T;
  /** Why it is new, where that is not plain. */
  readonly hint?: string;
}

const OUT_OF_ROOM = ['unschedulable', 'replicas-pending'] as const;

/**
 * The findings of an earlier check, among which a later one looks for its own. Most go by their fingerprint alone.
 *
 * A shortage is one finding for several workloads, and a change of counts can move it from one of them to another. So
 * it is known if each of its workloads was involved in one before.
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

  public recognise(finding: Judged): Recognition<T> {
    const { rule, workload, fellows = [], shared, isCrowdedOut } = finding;
    const short = [workload!, ...fellows];
    const involved = [...new Set([...short, ...(shared?.workloads ?? [])])];
    if (involved.length > 1 || isCrowdedOut) return this.recogniseShortage(finding, short, involved);
    // Going from no replica to some is the same fault in a milder form, and not a new one.
    const earlier = rule === 'replicas-pending' ? [{ ...finding, rule: 'unschedulable' as const }] : [];
    return { known: this.gravestUnder([finding, ...earlier].map((each) => this.fingerprints.of(each))) };
  }

  /** The known findings that no call of `recognise` has matched so far. */
  public unmatched(): T[] {
    return this.known.filter((each) => !this.matched.has(each));
  }

  private recogniseShortage(
    finding: Judged,
    short: readonly Workload[],
    involved: readonly Workload[],
  ): Recognition<T> {
    const rules = isOutOfRoom(finding.rule) ? OUT_OF_ROOM : [finding.rule];
    const parts = involved.map((workload) => ({
      workload,
      known: this.gravestUnder([
        shortageKey(finding.rule, workload.id),
        ...rules.map((rule) => this.fingerprints.of({ ...finding, rule, workload })),
      ]),
    }));
    const earlier = parts.flatMap(({ known }) => known ?? []);
    const known = bySeverity(earlier).at(-1);
    const namesRivals = earlier.some(({ workloads }) => workloads);
    // The earlier finding named no other workloads because this one alone overfilled the pool. They are not new to it.
    if (!namesRivals && finding.proved && earlier.some(({ rule }) => rule === 'replicas-pending')) return { known };
    const newcomers = parts.filter((part) => !part.known && (namesRivals || short.includes(part.workload)));
    if (!known || newcomers.length === 0) return { known };
    const ids = newcomers.map(({ workload }) => workload.id).sort();
    return { hint: `The shortage is not new, but did not involve ${listed(ids)}.` };
  }

  private gravestUnder(keys: readonly string[]): T | undefined {
    const candidates = keys.flatMap((key) => this.byKey.get(key) ?? []);
    candidates.forEach((each) => this.matched.add(each));
    return bySeverity(candidates)[0];
  }
}

function bySeverity<T extends Known>(known: readonly T[]): T[] {
  return sortedBy(known, ({ severity }) => [SEVERITY_ORDER.indexOf(severity)]);
}

function isOutOfRoom(rule: string): boolean {
  return OUT_OF_ROOM.some((each) => each === rule);
}

function shortageKey(rule: string, workload: string): string {
  return `${isOutOfRoom(rule) ? 'room' : rule} ${workload}`;
}
