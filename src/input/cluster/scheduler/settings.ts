/** What a cluster file and a KubeSchedulerConfiguration write alike. Each reader refuses what kube-scheduler would. */

import { NODE_AFFINITY, SPREAD_CONSTRAINTS } from '../../../kube/api-server/schema/placement';
import { qualifiedNameProblem } from '../../../kube/names';
import { ProfileSettings, ShapePoint } from '../../../kube/scheduler-profile';
import { NodeAffinity, TopologySpreadConstraint } from '../../../kube/types';
import { Field } from '../field';
import { validated } from '../file/injections';

export function readDistinct(list: Field, read: (profile: Field) => ProfileSettings): ProfileSettings[] {
  const names = new Set<string>();
  return list.items().map((item) => {
    const profile = read(item);
    if (names.has(profile.schedulerName)) item.refuse(`another profile is for ${profile.schedulerName} too`);
    names.add(profile.schedulerName);
    return profile;
  });
}

export function between(least: number, most: number, field: Field): number {
  const { value } = field;
  return typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most
    ? value
    : field.mustBe(`a whole number from ${least} to ${most}`);
}

export function readShape(list: Field): ShapePoint[] {
  let lowest = 0;
  const points = list.items().map((item) => {
    item.only(['utilization', 'score']);
    const [utilization, score] = (
      [
        ['utilization', 100],
        ['score', 10],
      ] as const
    ).map(([key, most]) => (item.at(key).optional ? between(0, most, item.at(key)) : 0));
    if (utilization < lowest) item.at('utilization').refuse('must be above that of the point before it');
    lowest = utilization + 1;
    return { utilization, score };
  });
  return points.length > 0 ? points : list.refuse('needs at least one point for RequestedToCapacityRatio');
}

export function readAddedAffinity(field: Field): NodeAffinity | undefined {
  return field.optional && validated<NodeAffinity>(NODE_AFFINITY, field);
}

export function readDefaultSpread(list: Field): TopologySpreadConstraint[] {
  for (const item of list.items()) {
    item.at('topologyKey').checked(qualifiedNameProblem);
    item.at('labelSelector').optional?.refuse("is not allowed: the scheduler takes it from each pod's controller");
  }
  return validated(SPREAD_CONSTRAINTS, new Field(list.value ?? [], list.path));
}
