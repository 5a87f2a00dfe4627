import { canGrow } from './pool';
import { podsBesideAll } from '../../analysis/rollout/strategy';
import { isDaemon } from '../../input/workload';
import { sortedBy, sum } from '../../kube/collections';
import { own } from '../../kube/labels';
import { amountOf, isBytes, toQuantity } from '../../kube/quantity';
import { isSidecar } from '../../kube/resources';
import { nodeResourcesFit } from '../../scheduler/filters/node-resources-fit';
import { Demand, PODS } from '../../scheduler/resource-vector';
import { Holder, holdersOf, Resize, resourcesIn } from '../containers';
import { hasDefaultResources } from '../hints/quantities';
import { undeclaredResources } from '../hints/undeclared';
import { isStoppedBy, Pending, Problem, WorkloadProblem } from '../problem';
import { Proposal, resizing } from '../proposal';
import { Host, takesANodeEach } from '../room';
import { changesOf } from '../step';

/** A request is never lowered below this share of what fits on a node, since the pod would hardly still work. */
const LEAST_SHARE = 1 / 8;

/** cdk8s-plus' default request is nobody's choice, so it is the first thing to give up. */
export function lowerDefaultRequest(problem: WorkloadProblem): Iterable<Proposal> {
  return isDefault(problem) ? lowerToFit(problem) : [];
}

export function lowerRequest(problem: WorkloadProblem): Iterable<Proposal> {
  return isDefault(problem) ? [] : lowerToFit(problem);
}

function isDefault({ workload }: WorkloadProblem): boolean {
  return holdersOf(workload).every(({ container }) => hasDefaultResources(container));
}

/**
 * The largest round requests that leave room for an update, or else for the replicas alone; then less, since room is
 * not all that counts.
 */
function* lowerToFit(problem: WorkloadProblem): Iterable<Proposal> {
  if (!isStoppedBy(problem, nodeResourcesFit) || canGrow(problem) || undeclaredResources(problem).length > 0) return;
  const { workload, pending, evidence } = problem;
  const { set, atRest, count } = pending!;
  const hosts = evidence.hostsOf(set);
  const perHost = isDaemon(workload) || takesANodeEach(set) ? 1 : Infinity;
  const replicas = workload.transient ? 1 : set.wanted;
  const counts = atRest ? [replicas + podsBesideAll(workload), replicas] : [replicas + count];
  const proposed = new Set<string>();
  for (const pods of new Set([...counts, 2 * replicas])) {
    const resizes = set.template.demands
      .filter(({ resource }) => resource !== PODS)
      .flatMap((demand) => {
        const target = largestFitting(demand, hosts, pods + (perHost === 1 ? 0 : rivalPods(problem, demand)), perHost);
        return target < demand.amount ? [lowered(problem, demand, target)] : [];
      });
    const [proposal] = resizes.every((each) => each.length > 0) ? resizing(problem, resizes.flat()) : [];
    const key = proposal && JSON.stringify(changesOf(proposal));
    if (!key || proposed.has(key)) continue;
    proposed.add(key);
    yield proposal;
  }
}

/** The Pending pods of the others in the batch that are as large, and short of room in the same pool. */
function rivalPods(problem: Problem, { name, amount }: Demand): number {
  const pool = problem.pending!.diagnosis.pools[0].pool;
  const isRival = ({ diagnosis, set }: Pending) =>
    set !== problem.pending!.set &&
    diagnosis.pools[0]?.pool === pool &&
    set.template.demands.some((each) => each.name === name && 2 * each.amount > amount);
  return sum(problem.batch ?? [], ({ pending }) => (pending && isRival(pending) ? pending.count : 0));
}

/** Zero if no amount that is worth having fits. */
function largestFitting(demand: Demand, hosts: readonly Host[], pods: number, perHost: number): number {
  const rooms = hosts.map((host) => ({ count: host.count, room: host.room(demand) }));
  const fits = (amount: number) =>
    sum(rooms, ({ count, room }) => (room < amount ? 0 : count * Math.min(perHost, Math.floor(room / amount)))) >= pods;
  if (fits(demand.amount)) return demand.amount;
  const most = Math.min(
    demand.amount,
    rooms.reduce((largest, { room }) => Math.max(largest, room), 0),
  );
  for (
    let amount = roundedDown(demand.name, most);
    amount > 0 && amount >= most * LEAST_SHARE;
    amount = roundedDown(demand.name, amount - 1)
  ) {
    if (fits(amount)) return amount;
  }
  return 0;
}

/** To a value that a person would write, such as `750m`, `3500m` or `28Gi`. */
function roundedDown(resource: string, amount: number): number {
  const cpuStep = amount >= 8000 ? 1000 : amount >= 2000 ? 500 : amount >= 500 ? 250 : amount >= 100 ? 50 : 10;
  const step =
    resource === 'cpu'
      ? cpuStep
      : 2 ** Math.max(isBytes(resource) ? 20 : 0, Math.floor(Math.log2(Math.max(1, amount))) - 2);
  return Math.floor(amount / step) * step;
}

/** Takes the excess off the container that asks for the most. Empty if that is not enough. */
function lowered({ workload }: WorkloadProblem, { name: resource }: Demand, target: number): Resize[] {
  const requestOf = (holder: Holder) => amountOf(resource, own(resourcesIn(workload.spec, holder).requests, resource));
  const holders = holdersOf(workload);
  const [largest, ...others] = sortedBy(
    holders.filter(({ isInit }) => !isInit),
    (holder) => [-requestOf(holder)],
  );
  const injected = [
    ...(workload.spec.containers ?? []),
    ...(workload.spec.initContainers ?? []).filter(isSidecar),
  ].filter(({ name }) => !holders.some(({ container }) => container.name === name));
  const fixed = [workload.spec.overhead, ...injected.map(({ resources }) => resources?.requests)];
  const available = target - sum(fixed, (list) => amountOf(resource, own(list, resource)));
  const share = roundedDown(resource, available - sum(others, requestOf));
  if (share <= 0) return [];
  const amounts = new Map(
    holders.filter(({ isInit }) => isInit).map((holder) => [holder, roundedDown(resource, available)]),
  ).set(largest, share);
  return [...amounts]
    .filter(([holder, amount]) => amount < requestOf(holder))
    .flatMap(([holder, amount]) => {
      const { requests, limits } = holder.container.resources ?? {};
      // A limit that equals the request has to stay equal, for the pod's QoS class.
      const isTied =
        own(limits, resource) !== undefined && amountOf(resource, own(limits, resource)) === requestOf(holder);
      const sides = [
        ...(!isTied || own(requests, resource) !== undefined ? ['requests' as const] : []),
        ...(isTied ? ['limits' as const] : []),
      ];
      return sides.map((side) => ({
        holder,
        side,
        resource,
        quantity: toQuantity(resource, amount),
      }));
    });
}
