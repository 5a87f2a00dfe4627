import { NodeAffinity, TopologySpreadConstraint } from './types';

export const DEFAULT_SCHEDULER = 'default-scheduler';

export const SCORING_STRATEGIES = ['LeastAllocated', 'MostAllocated', 'RequestedToCapacityRatio'] as const;

/** The score plugins that are modelled, under their upstream names. */
export const SCORE_PLUGINS = [
  'TaintToleration',
  'NodeAffinity',
  'NodeResourcesFit',
  'PodTopologySpread',
  'InterPodAffinity',
  'NodeResourcesBalancedAllocation',
] as const;

export type ScorePlugin = (typeof SCORE_PLUGINS)[number];

/** How one profile of kube-scheduler differs from the default. The cluster file has the same fields. */
export interface ProfileSettings {
  readonly schedulerName: string;
  readonly scoringStrategy?: (typeof SCORING_STRATEGIES)[number];
  /** The resources that the strategy scores. */
  readonly resourceWeights?: Readonly<Record<string, number>>;
  /** For RequestedToCapacityRatio: scores from 0 to 10, by rising utilization in percent. */
  readonly shape?: readonly ShapePoint[];
  readonly addedAffinity?: NodeAffinity;
  /** Replaces the built-in spread of pods that have no constraints. They have no selector. */
  readonly defaultSpread?: readonly TopologySpreadConstraint[];
  /** Zero turns a plugin's score off. */
  readonly scoreWeights?: Readonly<Partial<Record<ScorePlugin, number>>>;
  /** Filter plugins that are off. That is not modelled, so its pods are not placed. */
  readonly disabledFilters?: readonly string[];
  /** Extended resources, or their domains, for which it checks no room. Pods that ask for one are not placed. */
  readonly ignoredResources?: readonly string[];
  /** What else it has that is not modelled, each as a sentence. */
  readonly assumptions?: readonly string[];
}

export interface ShapePoint {
  readonly utilization: number;
  readonly score: number;
}
