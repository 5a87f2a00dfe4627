import { Demand, ResourceNames } from './resource-vector';
import { memo } from '../kube/collections';
import { Amounts, podRequests, scoringRequests } from '../kube/resources';
import { Container, PodSpec } from '../kube/types';

/** What a pod takes of a node, and what the scorers count it as. */
export interface PodSize {
  readonly demands: readonly Demand[];
  readonly cpu: number;
  readonly memory: number;
  /** What LeastAllocated counts for such a pod on a node. */
  readonly scoredCpu: number;
  readonly scoredMemory: number;
  /** What it counts for the pod that is being scheduled, for which it overlooks pod-level resources. */
  readonly incomingCpu: number;
  readonly incomingMemory: number;
}

/** Works out each size once. Most pods have one of a few. */
export class PodSizes {
  private readonly known = new Map<string, PodSize>();

  constructor(private readonly resources: ResourceNames) {}

  public of(spec: PodSpec): PodSize {
    const { containers, initContainers, resources, overhead } = spec;
    const key = JSON.stringify([containers?.map(askedBy), initContainers?.map(askedBy), resources, overhead]);
    return memo(this.known, key, () => this.measure(spec));
  }

  private measure(spec: PodSpec): PodSize {
    const requests = podRequests(spec);
    const scored = scoringRequests(spec, requests);
    const incoming = spec.resources ? containerScoringRequests(spec) : scored;
    return {
      demands: this.resources.demandsOf(requests),
      cpu: requests.get('cpu') ?? 0,
      memory: requests.get('memory') ?? 0,
      scoredCpu: scored.get('cpu') ?? 0,
      scoredMemory: scored.get('memory') ?? 0,
      incomingCpu: incoming.get('cpu') ?? 0,
      incomingMemory: incoming.get('memory') ?? 0,
    };
  }
}

function askedBy({ resources, restartPolicy }: Container): unknown[] {
  return [resources?.requests, restartPolicy];
}

function containerScoringRequests(spec: PodSpec): Amounts {
  const containersOnly = { ...spec, resources: undefined };
  return scoringRequests(containersOnly, podRequests(containersOnly));
}
