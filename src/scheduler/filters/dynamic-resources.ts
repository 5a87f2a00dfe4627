import { Filter, Reads } from './filter';
import { DeviceNeeds } from '../../input/devices';
import { DeviceClaim } from '../../input/devices/claims';
import { MAX_CLAIM_USERS } from '../../kube/devices';
import type { ClusterState } from '../cluster-state';
import { appearanceTo } from '../devices/allocator';
import { DeviceLedger, sharedClaimsOf } from '../devices/ledger';
import { describeUnmet } from '../devices/shortfall';
import { NodeInfo } from '../node-info';
import { PodInfo } from '../pod-info';
import { hasRoom } from '../resource-vector';

const READS_DEVICES: Reads = {
  nodes(pods, { devices: ledger }) {
    const needs = new Set(pods.flatMap(({ template }) => template.devices?.needs ?? []));
    if (!ledger || needs.size === 0) return {};
    const claims = new Set([...needs].flatMap((each) => [...each.claims, ...each.served.values()]));
    const alternatives = [...claims].flatMap(({ requests }) => requests.flat());
    const shared = [...claims].filter(({ isShared }) => isShared).map((claim) => ledger.sharedClaim(claim));
    const isHeldFrom = (node: NodeInfo, state: unknown) =>
      node.pods.some(({ holding }) => holding?.states?.some((each) => each === state));
    return {
      traits: (node) => [
        ledger.servedOn(node),
        ledger
          .statesOn(node)
          .map(({ device }) => (device.network ? device.id : alternatives.map((each) => appearanceTo(each, device)))),
      ],
      // A network's device counts for the node that holds it, since a pod that lands is to change only its own node.
      room: (node) => [
        ...ledger.statesOn(node).map((state) => Number(state.device.network ? isHeldFrom(node, state) : state.isHeld)),
        ...shared.flatMap((claim) =>
          node.pods.some((pod) => sharedClaimsOf(pod).some((each) => ledger.sharedClaim(each) === claim))
            ? claim.allocation!.states.map(({ device }) => (device.network ? device.id : -1))
            : [],
        ),
      ],
      minds: (neighbour) => sharedClaimsOf(neighbour).length > 0,
    };
  },
  awaits: () => [],
  isPerPod: ({ template: { devices } }) => devices !== undefined && !isPlain(devices.needs),
  picksAmong: ({ devices }) => devices?.needs,
};

export const dynamicResources: Filter = {
  name: 'DynamicResources',
  reads: READS_DEVICES,
  prepare(pod, cluster) {
    if (!pod.template.devices) return undefined;
    const { needs, counted } = pod.template.devices;
    const ledger = cluster.devices!;
    const obstacle = deviceObstacleOf(pod, cluster);
    if (obstacle) {
      return { passes: () => false, reject: () => ({ reasons: [obstacle.reason], detail: () => obstacle.detail }) };
    }

    const allocates = (node: NodeInfo) =>
      hasRoom(node.free, counted) && ledger.attempt(needs, node).picks !== undefined;
    const isOwn = isPlain(needs);
    return {
      passes: isOwn ? allocates : (node) => !ledger.outOfReach(needs, node) && allocates(node),
      mayYetPass: isOwn ? allocates : (node) => hasRoom(node.free, counted),
      reject(node) {
        if (allocates(node)) {
          const detail = whereInUse(ledger.outOfReach(needs, node)!, ledger);
          return { reasons: ['resourceclaim not available on the node'], detail: () => detail };
        }
        return {
          reasons: ['cannot allocate all claims'],
          detail: () =>
            ledger.attempt(needs, node).isUndecided
              ? 'there are too many ways to choose its devices to try them all'
              : describeUnmet(ledger.pendingOn(needs, node), ledger.statesOn(node)),
        };
      },
    };
  },
};

/** What keeps a pod off every node, however many devices are free. */
export function deviceObstacleOf(pod: PodInfo, cluster: ClusterState): DeviceClaim['obstacle'] {
  const needs = pod.template.devices?.needs;
  if (!needs) return undefined;
  const full = sharedClaimsOf(pod).find((claim) => cluster.devices!.sharedClaim(claim).users >= MAX_CLAIM_USERS);
  if (full) {
    return { reason: 'resourceclaim in use', detail: `at most ${MAX_CLAIM_USERS} pods can share ${full.title}` };
  }
  return (
    needs.claims.find(({ obstacle }) => obstacle)?.obstacle ?? (mayErr(needs) ? errorFor(pod, cluster) : undefined)
  );
}

/** An error on one node that passes the other filters ends the scheduler's attempt for all. */
function errorFor(pod: PodInfo, cluster: ClusterState): DeviceClaim['obstacle'] {
  const { nodeTest } = cluster.rulesOf(pod.template);
  const others = cluster.profile.filters.flatMap(
    (filter) => (filter !== dynamicResources && filter.prepare(pod, cluster)) || [],
  );
  for (const node of pod.target ? [pod.target] : cluster.nodes) {
    if (!nodeTest.passes(node)) continue;
    const { error } = cluster.devices!.attempt(pod.template.devices!.needs, node);
    if (error && others.every((test) => test.passes(node))) {
      return {
        reason: `running "DynamicResources" filter plugin: ${error}`,
        detail: `on node ${node.name}, ${error}. The scheduler then gives up on every node`,
      };
    }
  }
  return undefined;
}

function mayErr({ claims, served }: DeviceNeeds): boolean {
  return [...claims, ...served.values()].some(({ requests }) =>
    requests.some((alternatives) =>
      alternatives.some(
        ({ matches, count, constraints }) => matches.errors.size > 0 || (count === 'all' && constraints.length > 0),
      ),
    ),
  );
}

/** Whether a node's verdict depends on its devices alone, so that more pods can only make it worse. */
function isPlain(needs: DeviceNeeds): boolean {
  return !needs.claims.some(({ isShared }) => isShared) && !mayErr(needs);
}

function whereInUse(claim: DeviceClaim, ledger: DeviceLedger): string {
  const { node } = ledger.sharedClaim(claim).allocation!;
  return `${claim.title} is in use with devices ${node ? `of node ${node.name}` : 'that are out of reach here'}, and pods that share a claim share its devices`;
}
