/** Gives a real control plane the nodes that `size` finds, and its pods one by one in the order of the witness. */

import { idOf, Manifest } from './case';
import { apartFrom, asking, nextTo, node, onHostPort, spreadOver, workload, ZONES } from './families/builders';
import { claimSpec, claimTemplate, ZONAL_CLASS } from './families/volumes';
import { pathOf } from './observer/kinds';
import { LiveCluster } from './observer/live-cluster';
import { observe } from './observer/observe';
import { pendingMessage } from './observer/pods';
import { Random } from './random';
import { PlacementCheck, SizedNode, SizeReport } from '../../src';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../src/kube/labels';
import { clusterOf } from '../support/objects';

const RESERVED = { key: 'reserved', effect: 'NoSchedule' };

/** Gives the exit code. */
export async function runSizes(binaries: string, firstSeed: number, count: number): Promise<number> {
  const live = await LiveCluster.start({ binaries, stockScheduler: true });
  const totals = { inputs: 0, failed: 0, nodes: 0, pods: 0, proved: 0 };
  try {
    for (let seed = firstSeed; seed < firstSeed + count; seed++) {
      const objects = sizingInput(seed);
      const report = PlacementCheck.size(objects);
      const fault = report.problems[0] ?? (await faultIn(report, objects, live));
      const nodes = report.pools.flatMap((pool) => pool.nodes).length;
      console.log(`sizes-${seed}: ${fault ?? `${report.witness.length} pods land on ${nodes} nodes`}`);
      totals.inputs++;
      totals.failed += Number(fault !== undefined);
      totals.nodes += nodes;
      totals.pods += report.witness.length;
      totals.proved += Number(report.pools.every(({ lowerBoundAtRest }) => lowerBoundAtRest === undefined));
    }
  } finally {
    live.stop();
  }
  console.log(
    Object.entries(totals)
      .map(([name, total]) => `${name}: ${total}`)
      .join(', '),
  );
  return Math.min(totals.failed, 1);
}

/** One or two pools with bounds that are beside the point, and workloads that some number of nodes holds. */
export function sizingInput(seed: number): Manifest[] {
  const random = new Random(`sizes-${seed}`);
  const zones = ZONES.slice(0, random.int(1, 3));
  const pools = random.times(1, 2, (at) => ({
    name: `pool${at}`,
    minNodes: random.int(0, 8),
    taints: at > 0 && random.chance(0.5) ? [`${RESERVED.key}:${RESERVED.effect}`] : [],
    allocatable: {
      cpu: random.pick(['4', '6']),
      memory: random.pick(['8Gi', '16Gi']),
      pods: random.pick(['8', '110']),
    },
  }));
  const workloads = random.times(3, 6, (at) => {
    const name = `app${at}`;
    const isSmall = at === 0 || random.chance(0.3);
    const requests = {
      cpu: `${100 * (isSmall ? random.int(1, 6) : random.int(7, 28))}m`,
      memory: `${256 * random.int(1, isSmall ? 4 : 18)}Mi`,
    };
    const rule = random.pick([
      {},
      {},
      apartFrom(name, HOSTNAME_LABEL),
      spreadOver(name, ZONE_LABEL),
      spreadOver(name, HOSTNAME_LABEL, { nodeTaintsPolicy: 'Honor' }),
      at > 0 ? nextTo('app0', ZONE_LABEL) : {},
      at > 1 ? apartFrom('app1', HOSTNAME_LABEL) : {},
    ]);
    const spec: Manifest = { ...asking(requests), ...rule };
    if (random.chance(0.15)) spec.containers[0].ports = onHostPort(80).containers[0].ports;
    const pool = random.maybe(0.4, () => random.pick(pools));
    if (pool) {
      Object.assign(spec, {
        nodeSelector: { 'node-pool': pool.name },
        tolerations: [{ key: RESERVED.key, operator: 'Exists' }],
      });
    }
    const hasDisks = random.chance(0.2);
    return workload(
      hasDisks ? 'StatefulSet' : 'Deployment',
      name,
      random.int(1, 5),
      spec,
      hasDisks ? claimTemplate(claimSpec('zonal')) : {},
    );
  });
  const agent = workload('DaemonSet', 'agent', 0, asking({ cpu: '200m', memory: '256Mi' }));
  return JSON.parse(
    JSON.stringify([clusterOf(zones, ...pools), ZONAL_CLASS, ...workloads, ...(random.chance(0.5) ? [agent] : [])]),
  );
}

/**
 * For each step, only its node is schedulable, and the workload is scaled up by one. `spec.unschedulable` with no taint
 * changes nothing that spread or affinity counts, so the pod lands only if that node passes every other filter.
 */
async function faultIn(
  { pools, witness }: SizeReport,
  objects: Manifest[],
  live: LiveCluster,
): Promise<string | undefined> {
  const [{ spec: cluster }, ...rest] = objects;
  const nodes = pools.flatMap(({ name, nodes: sized }) =>
    sized.map((each) =>
      nodeFor(
        each,
        cluster.pools.find((pool: Manifest) => pool.name === name),
      ),
    ),
  );
  const scaled = rest.filter(({ spec }) => spec?.replicas !== undefined);
  const atZero = rest.map((object) =>
    scaled.includes(object) ? { ...object, spec: { ...object.spec, replicas: 0 } } : object,
  );
  await observe(live, { objects: [...nodes, ...atZero] });

  const setSchedulable = (name: string, isSchedulable: boolean) =>
    live.api.must('PATCH', pathOf(live.get(`Node/default/${name}`)!), { spec: { unschedulable: !isSchedulable } });
  for (const [at, { workload: id, ordinal, node: name }] of witness.entries()) {
    const previous = witness[at - 1]?.node;
    if (name !== previous) {
      if (previous) await setSchedulable(previous, false);
      await setSchedulable(name, true);
      await live.catchUp();
    }
    const onNode = () => live.podsOf(id).filter(({ spec }) => spec.nodeName === name).length;
    const [before, replicas] = [onNode(), live.podsOf(id).length + 1];
    await live.api.must('PATCH', pathOf(live.get(id)!), { spec: { replicas } });
    const tried = () => live.podsOf(id).filter((pod) => pod.spec.nodeName || pendingMessage(pod)).length;
    await live.plane.waitOut(async () => (tried() < replicas ? `a pod of ${id} has not been tried` : undefined));
    if (onNode() === before) await live.settle();
    if (onNode() === before) {
      return `step ${at + 1}: pod ${ordinal} of ${id} does not land on ${name}`;
    }
  }
  await live.settle();
  const short = scaled.find((object) => live.podsOf(idOf(object)).length !== object.spec.replicas);
  const pending = live.list('Pod').find(({ spec }) => !spec.nodeName);
  return (short ?? pending) && `${idOf(short ?? pending!)} is not all there at the end`;
}

/** Its room and taints come from the input, not from the report. */
function nodeFor({ name, zone, labels }: SizedNode, { taints, machines }: Manifest): Manifest {
  const made = node(name, { zone, labels, room: machines[0].allocatable, taints: taints && [RESERVED] });
  return { ...made, spec: { ...made.spec, unschedulable: true } };
}
