import { Queue } from './flavors';
import { QuotaTree } from './quotas';
import {
  AdmissionCheck,
  ClusterQueue,
  flavorNamesOf,
  KUEUE_GROUP,
  KUEUE_VERSIONS,
  LocalQueue,
  ResourceFlavor,
} from '../../../kube/kueue';
import { nearest } from '../../../kube/nearest';
import { NAMESPACE_NAME_LABEL } from '../../../kube/pod-query';
import { formatSelector, meetsAll, requirementsOf } from '../../../kube/selectors';
import { KubeObject } from '../../../kube/types';
import { Entry, Inventory } from '../../inventory';

/** Where a queue's name leads. Each string is a sentence. */
export type Route =
  /** Kueue admits nothing through it. */
  | { readonly closed: string }
  /** The input does not show. */
  | { readonly unknown: string }
  /** To another cluster. */
  | { readonly away: string }
  | OpenRoute;

/** It leads to a ClusterQueue that is active. */
export interface OpenRoute {
  readonly name: string;
  readonly queue: Queue;
  /** The same with no end to what its cohort lends, where a partial input has none of the other members. */
  readonly atBest?: Queue;
  readonly assumptions: readonly string[];
}

const MULTI_CLUSTER_CONTROLLER = `${KUEUE_GROUP}/multikueue`;

/** Follows a LocalQueue to its ClusterQueue, flavors and cohort. */
export class Queues {
  private readonly tree: QuotaTree;
  private readonly flavors: ReadonlyMap<string, ResourceFlavor>;
  private readonly mayLackSome: boolean;

  constructor(
    private readonly inventory: Inventory,
    private readonly partial: boolean,
  ) {
    const clusterQueues = inventory.byName<ClusterQueue>(`ClusterQueue.${KUEUE_GROUP}`);
    this.tree = new QuotaTree(clusterQueues.values(), inventory.byName(`Cohort.${KUEUE_GROUP}`));
    this.flavors = inventory.byName(`ResourceFlavor.${KUEUE_GROUP}`);
    // A dump of the built-in kinds is whole, and still has none of Kueue's.
    this.mayLackSome = partial || !inventory.entries.some(({ groupKind }) => groupKind.endsWith(`.${KUEUE_GROUP}`));
  }

  public routeOf(namespace: string, localName: string): Route {
    const local = this.find<LocalQueue>('LocalQueue', localName, namespace);
    if (!('object' in local)) return local;
    const cluster = this.find<ClusterQueue>('ClusterQueue', local.object.spec?.clusterQueue ?? '');
    if (!('object' in cluster)) return cluster;
    const { name, object } = cluster;
    for (const flavor of flavorNamesOf(object).map((each) => this.find('ResourceFlavor', each))) {
      if ('closed' in flavor) return { closed: `ClusterQueue ${name} is inactive. ${flavor.closed}` };
      if ('unknown' in flavor) return flavor;
    }
    const line = this.tree.lineOf(object);
    if (!line) return { closed: `The cohorts above ClusterQueue ${name} form a cycle.` };
    const { closed, assumption } = this.entryFor(namespace, cluster);
    if (closed) return { closed };

    const checks = checksOf(object);
    const declared = this.inventory.byName<AdmissionCheck>(`AdmissionCheck.${KUEUE_GROUP}`);
    if (checks.some((check) => declared.get(check)?.spec?.controllerName === MULTI_CLUSTER_CONTROLLER)) {
      return { away: `ClusterQueue ${name} sends it to another cluster, so its pods are not placed.` };
    }
    const held = [local, cluster].filter((entry) => (entry.object.spec?.stopPolicy ?? 'None') !== 'None');
    const queueWith = (unseen: number) => ({
      object,
      flavors: this.flavors,
      allowanceOf: this.tree.allowances(line, unseen),
    });
    return {
      name,
      queue: queueWith(0),
      atBest: this.partial && this.tree.isOnlyMember(line) ? queueWith(Infinity) : undefined,
      assumptions: [
        ...(assumption ? [assumption] : []),
        ...checks.map((check) => `The admission check ${check} of ClusterQueue ${name} is assumed to pass.`),
        ...held.map((entry) => `${entry.object.kind} ${entry.name} is on hold. It is checked as if it were not.`),
      ],
    };
  }

  private find<T extends KubeObject>(
    kind: string,
    name: string,
    namespace?: string,
  ): Entry<T> | { closed: string } | { unknown: string } {
    const entries = this.inventory
      .all<T>(`${kind}.${KUEUE_GROUP}`)
      .filter((each) => namespace === undefined || each.namespace === namespace);
    const entry = entries.find((each) => each.name === name);
    if (!entry) {
      const meant = nearest(
        name,
        entries.map((each) => each.name),
      );
      const where = `${namespace ? ` in namespace ${namespace}` : ''}.${meant ? ` Did you mean ${meant}?` : ''}`;
      return this.mayLackSome
        ? { unknown: `The ${kind} ${name} is not declared${where}` }
        : { closed: `There is no ${kind} named ${name}${where}` };
    }
    const { apiVersion = '' } = entry.object;
    if (!KUEUE_VERSIONS.includes(apiVersion.split('/')[1])) {
      return { unknown: `The ${kind} ${name} is of ${apiVersion}, which is not modelled.` };
    }
    return entry.rejected ? { unknown: `The ${kind} ${name} is invalid.` } : entry;
  }

  /** Whether the ClusterQueue takes workloads from a namespace. */
  private entryFor(namespace: string, { name, object }: Entry<ClusterQueue>): { closed?: string; assumption?: string } {
    const selector = object.spec?.namespaceSelector;
    if (!selector) {
      return { closed: `ClusterQueue ${name} has no namespaceSelector, and so serves no namespace. {} serves all.` };
    }
    const declared = this.inventory.accepted('Namespace').find((entry) => entry.name === namespace);
    const labels = { ...declared?.object.metadata?.labels, [NAMESPACE_NAME_LABEL]: namespace };
    const unmet = requirementsOf(selector).filter((requirement) => !meetsAll([requirement], labels));
    if (unmet.length === 0) return {};
    const serves = `ClusterQueue ${name} serves only namespaces with ${formatSelector(selector)}`;
    return this.partial && !declared && unmet.every(({ key }) => key !== NAMESPACE_NAME_LABEL)
      ? { assumption: `${serves}. The Namespace ${namespace} is not declared, and is assumed to be one.` }
      : { closed: `${serves}, and ${namespace} is not one.` };
  }
}

function checksOf({ spec }: ClusterQueue): string[] {
  const byStrategy = spec?.admissionChecksStrategy?.admissionChecks ?? [];
  return [...(spec?.admissionChecks ?? []), ...byStrategy.map(({ name }) => name)];
}
