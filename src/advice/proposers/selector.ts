import { CONTROL_PLANE_KEYS } from '../../kube/control-plane';
import { ARCH_LABEL, OS_LABEL } from '../../kube/labels';
import { podSelectsNode, requiredNodeAffinity, requirementsOf } from '../../kube/selectors';
import { PodSpec, Requirement } from '../../kube/types';
import { MOST_REQUIREMENTS_DROPPED } from '../../limits';
import { Edit, withField } from '../changes';
import { WorkloadProblem } from '../problem';
import { editingPod, Proposal } from '../proposal';

/** Without a requirement on one of these, a pod would land but not work. */
const ESSENTIAL_LABELS = [OS_LABEL, ARCH_LABEL, ...CONTROL_PLANE_KEYS];
const AFFINITY = ['affinity', 'nodeAffinity', 'requiredDuringSchedulingIgnoredDuringExecution'];

/** How to take one requirement out of a pod spec. */
interface Removal extends Edit {
  readonly requirement: Requirement;
}

/**
 * Takes away a requirement that leaves the workload with no node at all. One that only leaves it too few is left alone.
 */
export function dropSelector(problem: WorkloadProblem): Proposal[] {
  const { workload, pending, analysis } = problem;
  if (!pending?.atRest) return [];
  const { written } = workload;
  const nodes = analysis.eligibility.all(pending.set).map(({ node }) => node);
  const selectsAny = (spec: PodSpec) => nodes.some((node) => podSelectsNode(spec, node));
  if (selectsAny(written)) return [];
  return removalsFrom(written)
    .filter(
      ({ requirement, path, value }) =>
        !ESSENTIAL_LABELS.includes(requirement.key) && selectsAny(withField(written, path, value) as PodSpec),
    )
    .slice(0, MOST_REQUIREMENTS_DROPPED)
    .flatMap(({ requirement, path, value }) =>
      editingPod(problem, path, value, { type: 'drop-requirement', requirement }),
    );
}

/** A term that is left empty would match no node, so its last requirement takes the whole affinity with it. */
function removalsFrom(spec: PodSpec): Removal[] {
  const inAffinity = (requiredNodeAffinity(spec)?.nodeSelectorTerms ?? []).flatMap(
    ({ matchExpressions = [], matchFields = [] }, at) =>
      matchExpressions.map((requirement) =>
        matchExpressions.length + matchFields.length === 1
          ? { requirement, path: AFFINITY }
          : {
              requirement,
              path: [...AFFINITY, 'nodeSelectorTerms', `${at}`, 'matchExpressions'],
              value: matchExpressions.filter((other) => other !== requirement),
            },
      ),
  );
  return [
    ...requirementsOf({ matchLabels: spec.nodeSelector }).map((requirement) => ({
      requirement,
      path: ['nodeSelector', requirement.key],
    })),
    ...inAffinity,
  ];
}
