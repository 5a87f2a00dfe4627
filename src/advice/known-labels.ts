import { Model } from '../input/model';
import { memo, sortedBy } from '../kube/collections';
import { MASTER_LABEL } from '../kube/control-plane';
import { CONTROL_PLANE_LABEL, HOSTNAME_LABEL, REGION_LABEL, ZONE_LABEL } from '../kube/labels';
import { nearest } from '../kube/nearest';
import { Labels } from '../kube/types';

/** Older or other names for the same thing, which are too different to be found as misspellings. */
const SYNONYMS = new Map([
  [MASTER_LABEL, CONTROL_PLANE_LABEL],
  [CONTROL_PLANE_LABEL, MASTER_LABEL],
  ['failure-domain.beta.kubernetes.io/zone', ZONE_LABEL],
  ['failure-domain.beta.kubernetes.io/region', REGION_LABEL],
  ['x86_64', 'amd64'],
  ['aarch64', 'arm64'],
]);

/** The values that each label has somewhere. */
export class KnownLabels {
  private readonly values = new Map<string, Set<string>>();

  constructor(all: Iterable<Labels>) {
    for (const labels of all) {
      for (const key in labels) memo(this.values, key, () => new Set<string>()).add(labels[key]);
    }
  }

  /** Undefined if nothing has the key. */
  public valuesOf(key: string): ReadonlySet<string> | undefined {
    return this.values.get(key);
  }

  /** For a key that nothing has: one that is spelt nearly alike, or differs only in its prefix. */
  public keyLike(key: string): string | undefined {
    const nameOf = (each: string) => each.slice(each.indexOf('/') + 1);
    const namesakes = [...this.values.keys()].filter((other) => nameOf(other) === nameOf(key));
    return (
      meantBy(key, this.values.keys()) ?? sortedBy(namesakes, (other) => [Number(other.includes('beta.')), other])[0]
    );
  }
}

export function meantBy(text: string, known: Iterable<string>): string | undefined {
  const sorted = [...known].sort();
  return sorted.find((each) => each === SYNONYMS.get(text)) ?? nearest(text, sorted);
}

/** Those of the standing nodes, and of all that the pools could add. */
export function labelsOfNodes(model: Model): KnownLabels {
  return new KnownLabels([
    ...model.nodes.map(({ labels }) => labels),
    ...model.cluster.pools.flatMap(({ name, labels, machines, zones, zoneLabels, openLabels = [] }) => [
      { [HOSTNAME_LABEL]: `${name}-1`, ...labels },
      ...machines.map((machine) => machine.labels),
      ...zones.map((zone) => ({ [ZONE_LABEL]: zone, ...zoneLabels?.get(zone) })),
      ...openLabels.flatMap(({ key, operator, values = [] }) =>
        (operator === 'In' ? values : [ANY_VALUE]).map((value) => ({ [key]: value })),
      ),
    ]),
  ]);
}

/** Stands for a label whose value is chosen to suit the pod. It is no legal value. */
export const ANY_VALUE = '*';
