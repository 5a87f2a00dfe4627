import { Construct, IConstruct } from 'constructs';
import { Intent, IntentProps, PreferenceProps } from './intent';
import { checkTopologyKey, TopologyKey } from './topology-key';
import { requirementsOf } from '../../kube/selectors';
import { LabelSelector } from '../../kube/types';
import { revisionKeysOf } from '../../workloads/parts';
import { keyOf } from '../placing/json';
import { describeTarget, podSelectorOf, standsFor, Target } from '../placing/target';
import { NO_DAEMONS, Wish } from '../placing/wish';
import { checkCount, refuse } from '../props';

/** Props for `SpreadAcrossZones` and `SpreadAcrossNodes`. */
export interface SpreadProps extends IntentProps {
  /**
   * How many more replicas one domain may hold than another: `maxSkew`.
   * @default 1
   */
  readonly maxSkew?: number;

  /**
   * Make it a preference: `whenUnsatisfiable: ScheduleAnyway`.
   * @default false
   */
  readonly soft?: boolean;

  /**
   * The fewest domains to spread over: `minDomains`. Spread counts only domains that have a node, so this is what makes
   * a pool grow into more of them. While fewer are up, each holds at most `maxSkew` replicas.
   * @default - the domains that have a node
   */
  readonly minDomains?: number;
}

/** Props for `SpreadAcross`. */
export interface SpreadAcrossProps extends SpreadProps {
  /** The node label whose values to spread over, such as a rack's: `topologyKey`. */
  readonly topologyKey: string;
}

/**
 * Spreads a workload's replicas evenly over the values of a node label: `topologySpreadConstraints`.
 *
 * Nodes with a taint that it does not tolerate are not counted, so a lost zone does not block recovery,
 * and neither are the pods of other revisions, so an update neither hangs nor ends up uneven.
 */
export class SpreadAcross extends Intent {
  public constructor(scope: Construct, id: string, props: SpreadAcrossProps) {
    super(scope, id, props);
    const topologyKey = checkTopologyKey(this, props.topologyKey);
    const maxSkew = checkCount(this, 'maxSkew', props.maxSkew ?? 1, 1);
    const minDomains = checkMinDomains(this, props);
    this._declare({ roles: NO_DAEMONS }, (target) =>
      spreadWishes(this, target, { topologyKey, maxSkew, minDomains, soft: props.soft }),
    );
  }
}

/**
 * Spreads a workload's replicas evenly over zones. It neither hangs an update nor blocks recovery when a zone is lost.
 *
 * @example
 * new SpreadAcrossZones(workload, 'Zones');
 */
export class SpreadAcrossZones extends SpreadAcross {
  public constructor(scope: Construct, id: string, props: SpreadProps = {}) {
    super(scope, id, { ...props, topologyKey: TopologyKey.ZONE });
  }
}

/** Spreads a workload's replicas evenly over nodes. Several may share a node; `SeparateReplicas` forbids that. */
export class SpreadAcrossNodes extends SpreadAcross {
  public constructor(scope: Construct, id: string, props: SpreadProps = {}) {
    super(scope, id, { ...props, topologyKey: TopologyKey.NODE });
  }
}

/** Props for `SeparateReplicas`. */
export interface SeparateReplicasProps extends PreferenceProps {
  /**
   * The node label whose value no two replicas share: `topologyKey`.
   * @default TopologyKey.NODE
   */
  readonly topologyKey?: string;

  /**
   * Leave a default update strategy as it is. An update then needs a spare node, or other domain.
   * @default false
   */
  readonly keepStrategy?: boolean;
}

/**
 * Never puts two replicas on one node, or in one domain of another key: pod anti-affinity.
 *
 * A default update strategy gets `maxSurge: 0`, so that an update finishes with as many replicas as nodes.
 *
 * @example
 * new SeparateReplicas(workload, 'Apart');
 */
export class SeparateReplicas extends Intent {
  public constructor(scope: Construct, id: string, props: SeparateReplicasProps = {}) {
    super(scope, id, props);
    const topologyKey = checkTopologyKey(this, props.topologyKey ?? TopologyKey.NODE);
    const weight = this._weightOf(props);
    // `matchLabelKeys` would free the update too, but Kubernetes drops it before 1.31, and it lets two revisions share
    // a node.
    const noSurge = weight === undefined && !props.keepStrategy;
    this._declare({ roles: NO_DAEMONS }, (target) =>
      withOwnSelector(this, target, (labelSelector) => {
        const term = { labelSelector, topologyKey };
        return { concern: `neighbours ${keyOf(term)}`, neighbours: { side: 'podAntiAffinity', term }, weight, noSurge };
      }),
    );
  }
}

export function checkMinDomains(intent: IConstruct, { minDomains, soft }: SpreadProps): number | undefined {
  if (minDomains === undefined) return undefined;
  if (soft) refuse(intent, 'Kubernetes takes minDomains only on hard spread. Leave out soft, or minDomains');
  return checkCount(intent, 'minDomains', minDomains, 1);
}

export function spreadWishes(
  intent: IConstruct,
  target: Target,
  { topologyKey, maxSkew = 1, minDomains, soft }: SpreadAcrossProps,
): Wish[] {
  return withOwnSelector(intent, target, (labelSelector) => {
    const revisionKeys = revisionKeysOf(target.part!);
    const isSelectedBy = requirementsOf(labelSelector).some(({ key }) => revisionKeys?.includes(key));
    const { spreadKeys } = target.part!;
    return {
      concern: `spread ${topologyKey}`,
      spread: {
        labelSelector: spreadKeys ? withoutKeys(labelSelector, spreadKeys) : labelSelector,
        matchLabelKeys: spreadKeys ?? (isSelectedBy ? undefined : revisionKeys),
        maxSkew,
        ...(minDomains && { minDomains }),
        nodeTaintsPolicy: 'Honor',
        topologyKey,
        whenUnsatisfiable: soft ? 'ScheduleAnyway' : 'DoNotSchedule',
      },
    };
  });
}

function withoutKeys(selector: LabelSelector, keys: readonly string[]): LabelSelector {
  const kept = Object.entries(selector.matchLabels ?? {}).filter(([key]) => !keys.includes(key));
  return { ...selector, matchLabels: Object.fromEntries(kept) };
}

/**
 * Pods with no labels cannot be counted. That is a mistake where the intent names them, and no matter for a whole
 * chart.
 */
function withOwnSelector(intent: IConstruct, target: Target, wish: (selector: LabelSelector) => Wish): Wish[] {
  const selector = podSelectorOf(target);
  if (selector) return [wish(selector)];
  if (target.listed || !standsFor(intent.node.scope!, target.object)) return [];
  return refuse(intent, `the pods of ${describeTarget(target)} have no labels to be counted by. Give them one`);
}
