/** Bounds on pods with resource claims, beyond what the counts of devices show. */

import { Match } from '../input/devices/matches';
import { MAX_CLAIM_USERS } from '../kube/devices';
import { ClusterState } from '../scheduler/cluster-state';
import { allocate } from '../scheduler/devices/allocator';
import { heldBy, sharedClaimsOf } from '../scheduler/devices/ledger';
import { MachineType } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { PodInfo } from '../scheduler/pod-info';
import { mayPreempt } from '../scheduler/preemption';

/** The most such pods that a node's devices, or a new machine's, could serve. */
export function mostServed(
  pod: PodInfo,
  node: NodeInfo,
  machine: MachineType | undefined,
  cluster: ClusterState,
): number {
  const ledger = cluster.devices!;
  const { claims } = pod.template.devices!.needs;
  if (claims.some(({ obstacle }) => obstacle)) return 0;
  const states =
    machine || mayPreempt(pod, cluster)
      ? ledger.unusedStates((machine ?? node).allocatable)
      : ledger.statesOn(node).map((state) => ({ ...state }));
  if (!states) return Infinity;
  const first = allocate(
    claims.filter((claim) => !claim.isShared || ledger.sharedClaim(claim).users === 0),
    states,
  );
  if (!first.picks) return first.error || first.isUndecided ? Infinity : 0;

  // Taking the first devices that will do serves the most pods only if there is one request, and one way to meet it.
  const own = claims.filter(({ isShared }) => !isShared);
  const [only, ...others] = own.flatMap(({ requests }) => requests.flat());
  if (!only || others.length > 0 || only.isAdmin || only.constraints.some(({ isDistinct }) => isDistinct)) {
    return Infinity;
  }
  for (let served = 0; ; served++) {
    const { picks, error, isUndecided } = allocate(own, states);
    if (!picks) return error || isUndecided ? Infinity : served;
    for (const state of heldBy(picks)) state.isHeld = true;
  }
}

/**
 * Pods that share a claim on a node's own devices all run on that node.
 * @param roomiest The most of them that any one node holds.
 */
export function sharingCeiling(pod: PodInfo, roomiest: number, { devices }: ClusterState): number {
  const shared = sharedClaimsOf(pod);
  const { network } = devices!.model.supply;
  const isOnOneNode = shared.some(({ requests }) =>
    requests.some((alternatives) =>
      alternatives.every(({ matches }) => network.every(({ id }) => matches.byDevice[id] !== Match.USABLE)),
    ),
  );
  return Math.min(shared.length > 0 ? MAX_CLAIM_USERS : Infinity, isOnOneNode ? roomiest : Infinity);
}
