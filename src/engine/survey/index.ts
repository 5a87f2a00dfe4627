import { Cell, cellsOf } from './grid';
import { Look, Scene } from '../../analysis/analysis';
import { Eligibility } from '../../analysis/eligibility';
import { PlacementReport } from '../../api/report';
import { isDaemon } from '../../input/workload';
import { groupBy, memo, sortedBy } from '../../kube/collections';
import { formatTaint, tolerates } from '../../kube/taints';
import { NodeTaint, Toleration } from '../../kube/types';
import { NodeGroup } from '../../scheduler/node-group';
import { NodeInfo } from '../../scheduler/node-info';
import { Simulation } from '../../simulation/simulation';

/** What the HTML report shows beyond a `PlacementReport`. */
export interface Survey {
  /** By workload id, a cell for each pool, in the state that the report describes. */
  readonly cells: ReadonlyMap<string, readonly Cell[]>;
  /** By pool, who may land there at rest. */
  readonly tenants: ReadonlyMap<string, readonly Tenant[]>;
  /** The ids of the workloads that run a pod on each node. */
  readonly daemons: ReadonlySet<string>;
  /** Every node, if there is a scenario. */
  readonly nodeFates: readonly NodeFate[];
}

/** A workload that may land on a pool. */
export interface Tenant {
  readonly workload: string;
  /** Those that match a taint of the pool. */
  readonly tolerations: readonly Toleration[];
}

/** What a scenario makes of a node. */
export interface NodeFate {
  readonly name: string;
  readonly pool: string;
  readonly zone?: string;
  readonly fate: 'up' | 'changed' | 'down' | 'removed' | 'added';
}

/** Runs a check, and surveys the cluster that it finds. */
export function withSurvey(check: (look: Look) => PlacementReport): { report: PlacementReport; survey: Survey } {
  let seen!: { scene: Scene; cells: Survey['cells']; nodes?: NodeStates };
  const report = check((scene) => {
    seen = { scene, cells: cellsOf(scene), nodes: scene.aftermaths && nodeStates(scene.simulation) };
  });
  // By now the simulation is at rest again.
  const { scene, cells, nodes } = seen;
  const { model } = scene.simulation;
  return {
    report,
    survey: {
      cells,
      tenants: tenantsOf(scene, report),
      daemons: new Set(model.workloads.filter(isDaemon).map(({ id }) => id)),
      nodeFates: nodes ? fatesOf(nodeStates(scene.simulation), nodes) : [],
    },
  };
}

function tenantsOf({ simulation, outcomes }: Scene, { workloads, scenario }: PlacementReport): Survey['tenants'] {
  const atRest = scenario && new Eligibility(simulation);
  const tenants = new Map<string, Tenant[]>();
  const taints = new Map(simulation.groups.map((group) => [group.name, taintsIn(group)]));
  outcomes.forEach(({ workload, set }, at) => {
    for (const pool of atRest && set ? atRest.poolsOf(set) : workloads[at].eligiblePools) {
      const used = taints
        .get(pool)!
        .flatMap((taint) => workload.spec.tolerations?.find((each) => tolerates(each, taint)) ?? []);
      memo(tenants, pool, () => []).push({ workload: workload.id, tolerations: [...new Set(used)] });
    }
  });
  return tenants;
}

function taintsIn({ recipe, nodes }: NodeGroup): NodeTaint[] {
  const all = [...(recipe?.taints ?? []), ...[...nodes].flatMap(({ taints }) => taints)];
  return Array.from(groupBy(all, formatTaint).values(), ([first]) => first);
}

/** A node that replaces another may have its name, so they go by identity. */
type NodeStates = ReadonlyMap<NodeInfo, { readonly isReady: boolean; readonly cordonAndTaints: string }>;

function nodeStates({ cluster }: Simulation): NodeStates {
  return new Map(
    cluster.nodes.map((node) => [
      node,
      { isReady: node.health === 'ready', cordonAndTaints: [node.unschedulable, node.taints.map(formatTaint)].join() },
    ]),
  );
}

function fatesOf(before: NodeStates, after: NodeStates): NodeFate[] {
  const fateOf = (node: NodeInfo): NodeFate['fate'] => {
    const [was, is] = [before.get(node), after.get(node)];
    if (!is) return 'removed';
    if (!is.isReady) return 'down';
    if (!was) return 'added';
    return was.cordonAndTaints === is.cordonAndTaints ? 'up' : 'changed';
  };
  const nodes = sortedBy(new Set([...before.keys(), ...after.keys()]), ({ group }) => [group.name]);
  return nodes.map((node) => ({ name: node.name, pool: node.group.name, zone: node.zone, fate: fateOf(node) }));
}
