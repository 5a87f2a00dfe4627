import { memo, sortedBy } from '../../kube/collections';
import { own } from '../../kube/labels';
import { meetsAll, requirementsOn } from '../../kube/selectors';
import { isTolerated } from '../../kube/taints';
import { PodSpec } from '../../kube/types';
import { counted } from '../../kube/wording';
import { isPerNode } from '../../scheduler/exclusions';
import { fewestPods } from '../../scheduler/filters/pod-topology-spread';
import { NodeGroup } from '../../scheduler/node-group';
import { NodeInfo } from '../../scheduler/node-info';
import { PodTemplate, SpreadRule } from '../../scheduler/pod-info';
import { NO_DOMAIN, SpreadScope, Topology } from '../../scheduler/topology';
import { Launcher } from '../launcher';

/**
 * Spread as Karpenter counts it. The scheduler knows only domains that have a node. Karpenter adds every one that a
 * NodePool could launch in, even a pool that the pod does not select, and takes a new node to be an empty hostname.
 */
export class SpreadDomains {
  private readonly offered = new Map<SpreadScope, Map<Topology, NodeInfo[]>>();

  constructor(
    private readonly launcher: Launcher,
    private readonly pools: readonly NodeGroup[],
  ) {}

  /** The most pods that a domain may have, for one more to keep within the rule. */
  public ceilingOf(rule: SpreadRule, template: PodTemplate): number {
    return this.fewestInAny(rule, template) + rule.maxSkew - rule.selfMatch;
  }

  /** Why the pod may not go to a node, if that is for a domain that only Karpenter counts. */
  public describeSkew(rule: SpreadRule, template: PodTemplate, node: NodeInfo): string | undefined {
    const { counter, maxSkew } = rule;
    const { topology } = counter;
    if (topology.domainOf(node) !== NO_DOMAIN && counter.at(node) <= this.ceilingOf(rule, template)) return undefined;
    const unseen = this.unseenFor(rule, template);
    return (
      unseen &&
      `spread (maxSkew ${maxSkew}): ${topology.describe(node)} has ${counted(counter.at(node), 'pod')}, and Karpenter ` +
        `counts ${own(unseen.labels, topology.key)} as empty, since pool ${unseen.group.name} is offered there`
    );
  }

  /** Of a pool's domains Karpenter tries only the emptiest, whatever `maxSkew` allows, and even if that one is down. */
  public describeDeadEnd(template: PodTemplate, pool: NodeGroup): string | undefined {
    const { launcher } = this;
    if (launcher.closures.length === 0) return undefined;
    const { hardSpread, nodeTest } = launcher.cluster.rulesOf(template);
    const samples = launcher.catalog
      .of(pool, template)
      .map(({ sample }) => sample)
      .filter((sample) => nodeTest.passes(sample));
    const isClosed = (sample: NodeInfo) => launcher.isClosed(sample, template);
    for (const { counter } of hardSpread.filter((rule) => !isPerNode(rule.counter.topology))) {
      const [emptiest] = sortedBy(samples, (sample) => [counter.at(sample), Number(isClosed(sample))]);
      if (emptiest && isClosed(emptiest)) {
        return `Karpenter launches only where the spread has the fewest pods, and that is ${counter.topology.describe(emptiest)}`;
      }
    }
    return undefined;
  }

  private fewestInAny(rule: SpreadRule, template: PodTemplate): number {
    return isPerNode(rule.counter.topology) || this.unseenFor(rule, template) ? 0 : fewestPods(rule);
  }

  /** A sample node in a domain that has none yet. */
  private unseenFor(rule: SpreadRule, template: PodTemplate): NodeInfo | undefined {
    const { topology } = rule.counter;
    const standing = rule.scope.domains(topology);
    return this.offeredFor(rule, template).find((sample) => !standing.has(topology.domainOf(sample)));
  }

  /** A sample node for each domain that some pool has. */
  private offeredFor(rule: SpreadRule, template: PodTemplate): readonly NodeInfo[] {
    const { spec } = template;
    const { topology } = rule.counter;
    // Rules share a scope only if their pods select and tolerate alike.
    const byTopology = memo(this.offered, rule.scope, () => new Map<Topology, NodeInfo[]>());
    return memo(byTopology, topology, () => {
      const samples = this.pools
        .filter(({ recipe }) => recipe!.maxNodes !== 0)
        .filter(
          ({ recipe }) => !rule.honorsTaints || recipe!.taints.every((each) => isTolerated(each, spec.tolerations)),
        )
        .flatMap((pool) => this.launcher.catalog.of(pool, template).map(({ sample }) => sample))
        .filter((sample) => topology.domainOf(sample) !== NO_DOMAIN && allowsValueOf(topology.key, sample, spec));
      return [...new Map(samples.map((sample) => [topology.domainOf(sample), sample])).values()];
    });
  }
}

/** By the pod's requirements on this one key alone. */
function allowsValueOf(key: string, { labels }: NodeInfo, spec: PodSpec): boolean {
  return requirementsOn(key, spec).some((requirements) => meetsAll(requirements, labels));
}
