import { Chart } from 'cdk8s';
import { IConstruct } from 'constructs';
import { PlacingProblem } from './contradiction';
import { groupsOf, withAnnotations } from './json';
import { declarationsOn, having, nearestOf, StatedWish, With } from './wish';
import { agreedValue } from './write-annotations';
import { SEVERITY_PREFIX } from '../../kube/annotations';
import { valueAt } from '../../kube/objects';
import { KubeObject } from '../../kube/types';
import { refuse } from '../props';

/**
 * The objects that describe a cluster, with the acknowledgements and severities of its scopes. An object's own
 * annotation wins.
 */
export function annotateCluster(cluster: IConstruct, objects: readonly unknown[]): readonly unknown[] {
  const annotations = annotationsOf(wishesOver(cluster));
  if (Object.keys(annotations).length === 0) return objects;
  return (objects as KubeObject[]).map((object) => ({
    ...object,
    metadata: { ...object.metadata, annotations: { ...annotations, ...object.metadata?.annotations } },
  }));
}

/**
 * Gives a workload the severities of its cluster, for the check alone: the same chart may be deployed to a cluster with
 * another policy. Its own annotation wins, and so does an intent on anything but a scope around the cluster's.
 */
export function clusterSeverities(
  cluster: IConstruct,
): (item: KubeObject, owner: IConstruct, granted: readonly StatedWish[]) => KubeObject {
  const severities = wishesOver(cluster).filter(([{ annotation }]) => annotation.key.startsWith(SEVERITY_PREFIX));
  return (item, owner, granted) => {
    const applying = severities.filter(([{ annotation, by }]) => {
      const around = by.node.scope!.node.scopes;
      // An intent on a scope that also holds the workload has annotated it already.
      if (owner.node.scopes.includes(by.node.scope!)) return false;
      const written = valueAt(item, ['metadata', 'annotations', annotation.key]);
      const isFromAfar = (wish: With<'annotation'>) =>
        wish.annotation.key === annotation.key &&
        wish.annotation.value === written &&
        around.includes(wish.by.node.scope!) &&
        !wish.by.node.scopes.some(Chart.isChart);
      return written === undefined || having('annotation', granted).some(isFromAfar);
    });
    return applying.length > 0 ? withAnnotations(item, annotationsOf(applying)) : item;
  };
}

/** For each annotation, the wishes from the nearest of the cluster's scopes. They agree on its value. */
function wishesOver(cluster: IConstruct): With<'annotation'>[][] {
  const stated = cluster.node.scopes.flatMap((scope, nearness) =>
    declarationsOn(scope).flatMap(({ by, clusterWishes }) =>
      clusterWishes(cluster).map((wish) => ({ ...wish, by, nearness })),
    ),
  );
  const groups = groupsOf(having('annotation', stated), ({ concern }) => concern).map(nearestOf);
  try {
    groups.forEach(agreedValue);
  } catch (error) {
    if (error instanceof PlacingProblem) refuse(cluster, error.message);
    throw error;
  }
  return groups;
}

function annotationsOf(groups: readonly With<'annotation'>[][]): Record<string, string> {
  return Object.fromEntries(groups.map((group) => [group[0].annotation.key, agreedValue(group)]));
}
