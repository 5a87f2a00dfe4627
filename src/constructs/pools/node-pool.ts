import { Construct } from 'constructs';
import { describePool } from './describe-pool';
import { checkSelector, defaultSelector, INodePool, PoolFacts, recordFacts } from './pool';
import { NodePoolProps } from './pool-props';
import { PoolValues } from './pool-values';
import { PoolDescription } from '../../input/cluster/description';
import { Cluster } from '../cluster';
import { checkName } from '../props';
import { checkNodeTaints, Taint } from '../taint';

/** All that an intent needs to know of a pool. */
export interface NodePoolAttributes {
  /** The pool's name. */
  readonly name: string;

  /**
   * The labels that identify its nodes.
   * @default - `node-pool=<name>`
   */
  readonly selector?: Record<string, string>;

  /**
   * Its nodes' taints.
   * @default - none
   */
  readonly taints?: (Taint | string)[];
}

/**
 * Like nodes in a cluster. It emits no manifest.
 *
 * @example
 * new NodePool(cluster, 'large', {
 *   machine: Machine.sized({ cpu: 16, memory: Size.gibibytes(64) }),
 *   minNodes: 3,
 *   maxNodes: 9,
 * });
 */
export class NodePool extends Construct implements INodePool {
  /** A pool for intents to use, which needs no `Cluster` and adds no nodes to one. */
  public static fromAttributes(attributes: NodePoolAttributes): INodePool {
    const place = 'NodePool.fromAttributes';
    const name = checkName(place, 'name', attributes.name);
    return {
      name,
      selector: checkSelector(place, attributes.selector ?? defaultSelector(name)),
      taints: checkNodeTaints(place, attributes.taints) as Taint[],
    };
  }

  /** The pool's name. */
  public readonly name: string;

  private facts: PoolFacts;

  /** @param scope a `Cluster`, or a construct inside one */
  public constructor(scope: Construct, id: string, props: NodePoolProps) {
    super(scope, id);
    const cluster = Cluster.of(this);
    this.name = props.name ?? id;
    this.facts = describePool(this, this.name, props, cluster);
    recordFacts(this, () => this.facts);
    cluster._addPool(this);
  }

  /** The labels that identify its nodes. */
  public get selector(): Record<string, string> {
    return { ...this.facts.description.selector };
  }

  /** Its nodes' taints, with those that the platform adds. */
  public get taints(): Taint[] {
    return this.facts.description.taints.map((taint) => ({ ...taint }) as Taint);
  }

  /** Its tolerations, selector and affinity as plain values. `PoolValues.of` gives those of any other pool. */
  public get values(): PoolValues {
    return PoolValues.of(this);
  }

  /** @internal */
  public get _facts(): PoolFacts {
    return this.facts;
  }

  /**
   * Its provisioner knows best what its nodes will be. The selector and the taints stay, since intents rely on them.
   * @internal
   */
  public _expectNodes(nodes: Pick<PoolDescription, 'labels' | 'machines'>): void {
    this.facts = {
      ...this.facts,
      description: { ...this.facts.description, labels: nodes.labels, machines: nodes.machines },
    };
  }
}
