import { unlessEmpty } from '../../kube/collections';
import { FieldPath } from '../../kube/objects';
import { allContainers } from '../../kube/resources';
import { requiredNodeAffinity, requirementsOf } from '../../kube/selectors';
import { Container, Labels, PodSpec, Toleration } from '../../kube/types';

/** What a mesh, a declared injection or a queue adds to a pod on its way to the scheduler. */
export interface Addition {
  /** Who adds it, for messages: `Istio`, `the injection vault`. */
  readonly source: string;
  /** Each replaces a container of its name. */
  readonly containers?: readonly Container[];
  /** These start before the pod's own. */
  readonly initContainers?: readonly Container[];
  /** The init container that redirects the pod's traffic, unless the mesh's CNI plugin does that. */
  readonly networkSetup?: string;
  readonly tolerations?: readonly Toleration[];
  readonly nodeSelector?: Labels;
  /** The pod goes to a node that has one of these sets of labels. */
  readonly nodeChoices?: readonly Labels[];
}

export function withAddition(spec: PodSpec, addition: Addition): PodSpec {
  const { containers = [], initContainers = [], tolerations = [], nodeSelector, nodeChoices } = addition;
  const own = withoutContainersOf(spec, addition);
  return {
    ...own,
    containers: [...(own.containers ?? []), ...containers],
    initContainers: unlessEmpty([...initContainers, ...(own.initContainers ?? [])]),
    tolerations: unlessEmpty([...(spec.tolerations ?? []), ...tolerations]),
    nodeSelector: unlessEmpty({ ...spec.nodeSelector, ...nodeSelector }),
    affinity: nodeChoices ? affinityForOneOf(nodeChoices, spec) : spec.affinity,
  };
}

export function withoutContainersOf(spec: PodSpec, addition: Addition): PodSpec {
  const isKept = ({ name }: Container) => !containerNamed(name, addition);
  return { ...spec, containers: spec.containers?.filter(isKept), initContainers: spec.initContainers?.filter(isKept) };
}

export function containerNamed(
  name: string | undefined,
  holder: Pick<PodSpec, 'containers' | 'initContainers'>,
): Container | undefined {
  return allContainers(holder).find((container) => container.name === name);
}

/** Where a pod spec has the container of this name, such as `initContainers`, `0`. */
export function containerPath(name: string, spec: PodSpec): FieldPath | undefined {
  for (const list of ['containers', 'initContainers'] as const) {
    const at = spec[list]?.findIndex((container) => container.name === name) ?? -1;
    if (at >= 0) return [list, `${at}`];
  }
  return undefined;
}

function affinityForOneOf(choices: readonly Labels[], spec: PodSpec): PodSpec['affinity'] {
  const nodeSelectorTerms = (requiredNodeAffinity(spec)?.nodeSelectorTerms ?? [{}]).flatMap((term) =>
    choices.map((matchLabels) => ({
      ...term,
      matchExpressions: requirementsOf({ matchLabels, matchExpressions: term.matchExpressions }),
    })),
  );
  const required = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } };
  return { ...spec.affinity, nodeAffinity: { ...spec.affinity?.nodeAffinity, ...required } };
}
