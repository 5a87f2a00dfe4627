import { Construct } from 'constructs';
import { Intent, IntentProps } from './intent';
import { checkMinDomains, spreadWishes } from './spread';
import { TopologyKey } from './topology-key';
import { Outage } from '../../api/report';
import { RECOVER_PREFIX, SURVIVE_PREFIX } from '../../kube/annotations';
import { podSelectorOf } from '../placing/target';
import { REPLICATED, Wish } from '../placing/wish';
import { checkCount, checkKnown, Place, refuse } from '../props';

/** Props for `Survive` and `HighlyAvailable`. */
export interface SurviveProps extends IntentProps {
  /**
   * What may be lost: any one zone, any one node, or for `Survive`, all spot capacity.
   * @default Outage.ZONE
   */
  readonly outage?: Outage;

  /**
   * The replicas that must be left.
   * @default - 1, unless `percent` is given
   */
  readonly replicas?: number;

  /**
   * The share of its replicas that must be left, from 1 to 100.
   * @default - `replicas` counts
   */
  readonly percent?: number;

  /**
   * Count replicas that are back after rescheduling too, and not only those that keep running.
   * @default false
   */
  readonly afterRescheduling?: boolean;

  /**
   * For `HighlyAvailable` only: the fewest zones to spread over, or nodes if the outage is of a node: `minDomains`. Set
   * it where pools start empty, as Karpenter's do: spread alone counts only the zones and nodes that are there.
   * @default - those that are there
   */
  readonly minDomains?: number;
}

/**
 * Declares a goal that synth checks against every such loss: the annotation `cdk8s-placement/survive.*` or `recover.*`.
 * It moves no pod.
 *
 * @example
 * new SpreadAcrossZones(workload, 'Zones');
 * new Survive(workload, 'ZoneLoss', { outage: Outage.ZONE, replicas: 2 });
 */
export class Survive extends Intent {
  public constructor(scope: Construct, id: string, props: SurviveProps = {}) {
    super(scope, id, props);
    if (props.minDomains !== undefined) {
      refuse(this, 'Survive moves no pod, so it takes no minDomains. Give it to HighlyAvailable or SpreadAcrossZones');
    }
    const goal = goalWish(this, props);
    this._declare({ roles: REPLICATED }, () => [goal]);
  }
}

/**
 * A survival goal, with what it takes: hard spread over what may be lost, soft spread over nodes if that is a zone,
 * and a `PodDisruptionBudget` with `maxUnavailable: 1`, which lets drains finish. A budget that its chart already has
 * is kept instead.
 */
export class HighlyAvailable extends Intent {
  public constructor(scope: Construct, id: string, props: SurviveProps = {}) {
    super(scope, id, props);
    const goal = goalWish(this, props);
    if (props.outage === Outage.SPOT) {
      refuse(
        this,
        'the platforms share no label that tells spot nodes apart. Use Survive, with KeepOff or SpreadAcross',
      );
    }
    const minDomains = checkMinDomains(this, { minDomains: props.minDomains });
    const ofNode = props.outage === Outage.NODE;
    this._declare({ roles: REPLICATED }, (target) => [
      goal,
      ...spreadWishes(this, target, { topologyKey: ofNode ? TopologyKey.NODE : TopologyKey.ZONE, minDomains }),
      ...(ofNode ? [] : spreadWishes(this, target, { topologyKey: TopologyKey.NODE, soft: true })),
      { concern: 'budget', budget: podSelectorOf(target) !== undefined },
    ]);
  }
}

function goalWish(place: Place, { outage = Outage.ZONE, replicas, percent, afterRescheduling }: SurviveProps): Wish {
  if (replicas !== undefined && percent !== undefined) refuse(place, 'give replicas or percent, not both');
  const key =
    (afterRescheduling ? RECOVER_PREFIX : SURVIVE_PREFIX) + checkKnown(place, 'outage', outage, Object.values(Outage));
  const value =
    percent === undefined
      ? `${checkCount(place, 'replicas', replicas ?? 1, 1)}`
      : `${checkCount(place, 'percent', percent, 1, 100)}%`;
  return { concern: key, annotation: { key, value } };
}
