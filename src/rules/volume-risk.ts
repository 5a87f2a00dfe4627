import { Observation, Rule } from './rule';
import { isLanding } from './shared/nodes';
import { Analysis, Outcome } from '../analysis/analysis';
import { nodesOf } from '../analysis/eligibility';
import { rollingPace } from '../analysis/rollout/strategy';
import { claimField, claimsOf, ClaimUse } from '../input/claims';
import { Workload } from '../input/workload';
import { groupBy, sum } from '../kube/collections';
import { isControlPlane } from '../kube/control-plane';
import { requiredAffinity, selectsOnSameNode } from '../kube/pod-terms';
import { nodeSelectorMatches } from '../kube/selectors';
import { allowedTopologiesOf, isOnOneNode, provisions, reachOf, waitsForConsumer } from '../kube/storage';
import { StorageClass } from '../kube/types';
import { listed } from '../kube/wording';
import { NodeInfo } from '../scheduler/node-info';
import { Claim } from '../scheduler/storage';
import { PodSet } from '../simulation/pod-set';

interface Use extends ClaimUse {
  readonly outcome: Outcome & { set: PodSet };
  readonly claim: Claim;
}

export const volumeRisk: Rule = {
  id: 'volume-risk',
  check(analysis) {
    const uses = analysis.outcomes
      .filter(({ workload }) => workload.spec.volumes ?? workload.part.claimTemplates)
      .filter(isLanding)
      .flatMap((outcome) =>
        claimsOf(outcome.workload, 0).map((use): Use => ({
          ...use,
          outcome,
          claim: analysis.simulation.cluster.storage.claim(
            `${outcome.workload.namespace}/${use.claimName}`,
            use.template,
          ),
        })),
      );
    const early = groupBy(
      uses.filter(({ claim }) => isProvisionedAtOnce(claim)),
      ({ claim }) => claim.storageClass!,
    );
    const shared = groupBy(
      uses.filter(({ template, claim }) => !template && attachesToOneNode(claim)),
      ({ outcome }) => outcome,
    );
    return [
      ...[...early].flatMap(([storageClass, users]) => boundBlindly(storageClass, users, analysis) ?? []),
      ...[...shared.values()].flatMap((own) => contested(own, analysis) ?? []),
    ];
  },
};

/** Whether its volume is made before its pod is scheduled. A volume in the input, which has metadata, exists already. */
function isProvisionedAtOnce({ spec, storageClass, volume }: Claim): boolean {
  return (
    provisions(storageClass) &&
    !waitsForConsumer(storageClass) &&
    !spec.volumeName &&
    !volume?.metadata &&
    reachOf(spec, storageClass!) !== 'cluster'
  );
}

/** The class is the cause, so it is reported once, on the first workload that uses it. */
function boundBlindly(storageClass: StorageClass, all: readonly Use[], analysis: Analysis): Observation | undefined {
  const allowed = allowedTopologiesOf(storageClass);
  const nodes = nodesOf(analysis.eligibility.everyKind).filter((node) => nodeSelectorMatches(allowed, node));
  const isLocal = reachOf(all[0].claim.spec, storageClass) === 'node';
  const places = isLocal ? nodes.length : new Set(nodes.flatMap(({ zone }) => zone ?? [])).size;
  const uses = isLocal ? usesThatMindTheNode(all, nodes, analysis) : all;
  if (places < 2 || uses.length === 0) return undefined;
  const [workload, ...others] = new Set(uses.map(({ outcome }) => outcome.workload));
  return {
    workload,
    cause: `StorageClass/${storageClass.metadata?.name}`,
    field: fieldOf(uses[0]),
    message:
      `The StorageClass ${storageClass.metadata?.name} binds Immediate: the disk for claim ${uses[0].claimName} is made ` +
      `${isLocal ? 'on any node' : `in any of ${places} zones`} before its pod is scheduled, and the pod can run only there.` +
      (isLocal ? ' That may be a node which its own rules, or its other disks, keep it off.' : ''),
    hints: [
      'Use a class with volumeBindingMode: WaitForFirstConsumer.',
      ...(others.length > 0 ? [`The same goes for ${listed(others.map(({ id }) => id))}.`] : []),
    ],
  };
}

/** The uses by pods that cannot run on every node, or that need two local disks on the same node. */
function usesThatMindTheNode(uses: readonly Use[], nodes: readonly NodeInfo[], { simulation }: Analysis): Use[] {
  return [...groupBy(uses, ({ outcome }) => outcome.set)].flatMap(([{ template }, own]) => {
    const { nodeTest, affinity, antiAffinity, hardSpread } = simulation.cluster.rulesOf(template);
    const hasRules = [affinity, antiAffinity, hardSpread, template.hostPorts].some(({ length }) => length > 0);
    return hasRules || own.length > 1 || nodes.some((node) => !isControlPlane(node) && !nodeTest.passes(node))
      ? own
      : [];
  });
}

/** The scheduler does not enforce ReadWriteOnce. It does enforce ReadWriteOncePod, and a local volume's node. */
function attachesToOneNode({ spec: { accessModes = [] }, spec, storageClass, volume }: Claim): boolean {
  const isLocal = isOnOneNode(volume) || (storageClass !== undefined && reachOf(spec, storageClass) === 'node');
  return accessModes.length > 0 && accessModes.every((mode) => mode === 'ReadWriteOnce') && !isLocal;
}

function contested(uses: readonly Use[], { eligibility }: Analysis): Observation | undefined {
  const { workload, set, wanted, shortage, update } = uses[0].outcome;
  const most = workload.maxReplicas ?? wanted;
  const pace = wanted > 0 ? rollingPace(workload) : undefined;
  const overlaps = pace?.unavailable === 0 && !update?.stall;
  if (shortage || (most < 2 && !overlaps) || keepsTogether(workload)) return undefined;
  if (sum(eligibility.of(set), ({ members }) => members.length || Infinity) < 2) return undefined;
  const claim = `The claim ${uses[0].claimName} is ReadWriteOnce, so it attaches to one node at a time`;
  const [message, hint] =
    most > 1
      ? [
          `${claim}, and ${most} pods share it. Those on other nodes never start.`,
          'Give each pod its own claim, as a StatefulSet does, or use ReadWriteMany.',
        ]
      : [
          `${claim}. With ${pace!.description}, an update hangs if the new pod lands on another node than the old one.`,
          'Set strategy.type to Recreate.',
        ];
  return { workload, field: fieldOf(uses[0]), message, hints: [hint] };
}

function keepsTogether({ written, labels }: Workload): boolean {
  return selectsOnSameNode(requiredAffinity(written), labels);
}

function fieldOf({ outcome, volume }: Use): string | undefined {
  return claimField(outcome.workload, volume);
}
