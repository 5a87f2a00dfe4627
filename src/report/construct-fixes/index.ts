import { isDeepStrictEqual } from 'node:util';
import { cdk8sPlusProp } from './cdk8s-plus';
import { intentWith, literal, sizeCall } from './notation';
import { Gist, PoolSize } from '../../advice/step';
import { StepPhrasing } from '../../engine/fix-text';
import { Workload } from '../../input/workload';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../kube/labels';
import { toQuantity } from '../../kube/quantity';
import { formatRequirement, formatSelector } from '../../kube/selectors';
import { formatTaint } from '../../kube/taints';
import { TopologySpreadConstraint } from '../../kube/types';
import { selectorOf } from '../../workloads/parts';

const SPREAD_INTENTS = new Map([
  [ZONE_LABEL, 'SpreadAcrossZones'],
  [HOSTNAME_LABEL, 'SpreadAcrossNodes'],
]);

/**
 * Says a step as the intent or the prop that a construct's author would write.
 * @param poolPaths The construct path of each pool that is declared in code, by its name.
 */
export function constructPhrasing(poolPaths: ReadonlyMap<string, string> = new Map()): StepPhrasing {
  return ({ gist, workload }, { constructPath }) => {
    if (!gist || constructPath === undefined) return undefined;
    if (gist.type === 'size-pool') {
      const poolPath = poolPaths.get(gist.pool);
      return poolPath && `set ${poolProps(gist).join(' and ')} on ${poolPath}`;
    }
    const prop = workload && cdk8sPlusProp(gist, workload);
    return prop ? `set ${prop} on ${constructPath}` : workload && withIntents(gist, workload, constructPath);
  };
}

function withIntents(gist: Gist, workload: Workload, path: string): string | undefined {
  switch (gist.type) {
    case 'renew-handle':
      return `replace the handle for pool ${gist.pool} in ${gist.intent} with cluster.pool(${literal(gist.pool)})`;
    case 'reselect':
      return `select ${formatRequirement(gist.meant)} instead of ${formatRequirement(gist.asked)} on ${path}`;
    case 'drop-requirement':
      return `drop the requirement ${formatRequirement(gist.requirement)} on ${path}, in the intent or selector that makes it`;
    case 'change-topology-key':
      return `use the topologyKey ${gist.meant} instead of ${gist.asked} on ${path}`;
    case 'tolerate':
      // `RunOn` keeps up with the pool's taints, so it is the better call wherever it comes to the same.
      return gist.pool
        ? `add ${intentWith('RunOn', [`pools: [cluster.pool(${literal(gist.pool)})]`])} to ${path}`
        : `add ${intentWith('Tolerate', [`taints: [${gist.taints.map(formatTaint).map(literal).join(', ')}]`])} to ${path}`;
    case 'add-spread':
      return `add ${gist.constraints.map(spreadIntent).join(' and ')} to ${path}`;
    case 'replace-spread':
      return `replace its spread over ${gist.constraint.topologyKey} with ${spreadIntent(gist.constraint)}`;
    case 'soften-affinity':
      return softening(gist, workload);
    default:
      return undefined;
  }
}

function spreadIntent({ topologyKey, maxSkew, minDomains, whenUnsatisfiable }: TopologySpreadConstraint): string {
  const intent = SPREAD_INTENTS.get(topologyKey) ?? 'SpreadAcross';
  return intentWith(intent, [
    !SPREAD_INTENTS.has(topologyKey) && `topologyKey: ${literal(topologyKey)}`,
    maxSkew > 1 && `maxSkew: ${maxSkew}`,
    minDomains !== undefined && `minDomains: ${minDomains}`,
    whenUnsatisfiable === 'ScheduleAnyway' && 'soft: true',
  ]);
}

function softening(
  { side, term: { labelSelector, topologyKey }, weight }: Gist & { type: 'soften-affinity' },
  { part }: Workload,
): string {
  const soft = `soft: true, weight: ${weight}`;
  if (side === 'podAntiAffinity' && isDeepStrictEqual(labelSelector, selectorOf(part))) {
    const props = [topologyKey !== HOSTNAME_LABEL && `topologyKey: ${literal(topologyKey)}`, soft];
    return `replace its required anti-affinity with ${intentWith('SeparateReplicas', props)}`;
  }
  const [name, intent] = side === 'podAffinity' ? ['affinity', 'RunNear'] : ['anti-affinity', 'RunApart'];
  return `replace its required ${name} to ${formatSelector(labelSelector)} with ${intentWith(intent, [soft])}`;
}

function poolProps({ minNodes, maxNodes, limits = new Map() }: PoolSize): string[] {
  return [
    ...(minNodes === undefined ? [] : [`minNodes: ${minNodes}`]),
    ...(maxNodes === undefined ? [] : [`maxNodes: ${maxNodes}`]),
    ...Array.from(limits, ([resource, amount]) => limitProp(resource, amount)),
  ];
}

function limitProp(resource: string, amount: number): string {
  if (resource === 'cpu') return `limits.cpu: ${amount / 1000}`;
  if (resource === 'memory') return `limits.memory: ${sizeCall(amount)}`;
  return `limits.resources[${literal(resource)}]: ${literal(toQuantity(resource, amount))}`;
}
