import { ApiObject, Chart } from 'cdk8s';
import { generate } from './generated';
import { groupKindOf } from '../../kube/objects';
import { selects } from '../../kube/selectors';
import { PodDisruptionBudget } from '../../kube/types';
import { Placed } from '../placing/apply-intents';
import { itemsOf, podLabelsOf, podSelectorOf, Target } from '../placing/target';

/** A workload that a budget of its chart or its operator already covers gets none, since two on one pod block every drain. */
export function addBudgets(renderings: readonly (Placed & { readonly object: ApiObject })[]): ApiObject[] {
  const wanting = renderings.flatMap(({ wantBudgets }) => wantBudgets);
  if (wanting.length === 0) return [];
  const written = new Map<Chart, PodDisruptionBudget[]>();
  for (const { object, manifest } of renderings) {
    const budgets = itemsOf(manifest).filter((item) => groupKindOf(item) === 'PodDisruptionBudget.policy');
    if (budgets.length > 0) written.set(object.chart, [...(written.get(object.chart) ?? []), ...budgets]);
  }
  const isCovered = (target: Target): boolean =>
    target.part?.budgets?.some(({ spec }) => selects(spec?.selector, podLabelsOf(target))) ||
    (written.get(target.object.chart) ?? []).some(
      ({ metadata, spec }) =>
        metadata?.namespace === target.manifest.metadata?.namespace && selects(spec?.selector, podLabelsOf(target)),
    );
  return wanting.filter((target) => !isCovered(target)).map(addBudget);
}

function addBudget(target: Target): ApiObject {
  const { kind, metadata } = target.manifest;
  const part = target.part?.name;
  return generate(target, 'Budget', `${metadata?.name}-${kind?.toLowerCase()}${part ? `-${part}` : ''}`, {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    spec: { maxUnavailable: 1, selector: podSelectorOf(target), unhealthyPodEvictionPolicy: 'AlwaysAllow' },
  });
}
