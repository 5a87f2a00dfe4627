import { checkList, Place, readAsInFile } from './props';
import { Field } from '../input/cluster/field';
import { readSchedulerProfiles } from '../input/cluster/file/scheduler-profiles';
import { ProfileSettings } from '../kube/scheduler-profile';

/** Which nodes a scheduler prefers, by how much of them is requested. */
export enum ScoringStrategy {
  /** The emptiest, which spreads pods out. */
  LEAST_ALLOCATED = 'LeastAllocated',
  /** The fullest, which packs pods onto few nodes. */
  MOST_ALLOCATED = 'MostAllocated',
}

/** A topology spread that a scheduler gives the pods that have none of their own. */
export interface DefaultSpread {
  /** The node label whose values the pods are spread over. */
  readonly topologyKey: string;

  /**
   * How many more pods one value may have than another.
   * @default 1
   */
  readonly maxSkew?: number;

  /**
   * Only prefer it, and place a pod that cannot keep to it.
   * @default false
   */
  readonly soft?: boolean;
}

/** How one profile of the cluster's kube-scheduler is configured. It describes the scheduler, and does not change it. */
export interface SchedulerProfile {
  /**
   * The `schedulerName` of the pods that it places.
   * @default "default-scheduler"
   */
  readonly schedulerName?: string;

  /**
   * Which nodes it prefers.
   * @default ScoringStrategy.LEAST_ALLOCATED
   */
  readonly scoringStrategy?: ScoringStrategy;

  /**
   * The resources that the strategy goes by, each with a weight from 1 to 100.
   * @default { cpu: 1, memory: 1 }
   */
  readonly resourceWeights?: Record<string, number>;

  /**
   * The node affinity that it applies beside each pod's own, written as a pod's `affinity.nodeAffinity` is.
   * @default - none
   */
  readonly addedAffinity?: Record<string, any>;

  /**
   * How it spreads pods that have no constraints of their own. With an empty list, it does not.
   * @default - softly, over nodes with a skew of 3 and over zones with a skew of 5
   */
  readonly defaultSpread?: DefaultSpread[];
}

/** They are checked by the cluster file's reader, so that both refuse the same. */
export function checkSchedulerProfiles(
  place: Place,
  given: readonly SchedulerProfile[] | undefined,
): ProfileSettings[] {
  return readAsInFile(place, () => {
    const list = new Field(checkList(place, 'schedulerProfiles', given), ['schedulerProfiles']);
    const profiles = list.items().map((profile) => ({
      ...(profile.value as object),
      defaultSpread: profile.at('defaultSpread').optional?.items().map(toConstraint),
    }));
    return readSchedulerProfiles(new Field(profiles, list.path));
  });
}

function toConstraint(spread: Field): object {
  spread.only(['topologyKey', 'maxSkew', 'soft']);
  return {
    topologyKey: spread.at('topologyKey').value,
    maxSkew: spread.at('maxSkew').value ?? 1,
    whenUnsatisfiable: spread.at('soft').optional?.boolean() ? 'ScheduleAnyway' : 'DoNotSchedule',
  };
}
