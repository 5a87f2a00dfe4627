/** The sentences that say what a sizing leaves out or assumes. */
import { Placement } from '../analysis/placement';
import { Occasion, podsAtRest, Sizing } from '../analysis/sizing';
import { isSystemPod } from '../analysis/sizing/empty-cluster';
import { Model } from '../input/model';
import { Workload } from '../input/workload';
import { sum } from '../kube/collections';
import { counted, listed } from '../kube/wording';
import { causeOf } from '../simulation/diagnosis';

const LEFT_OUT: Record<Occasion, (workloads: string) => string> = {
  throughUpdate: (workloads) =>
    `More nodes do not let the update or the run of ${workloads} go through, so the sizes through an update leave that out.`,
  atMaximum: (workloads) =>
    `More nodes do not let ${workloads} scale all the way, so the sizes at maximum hold only the pods that can land.`,
  throughZoneLoss: (workloads) =>
    `Some pods of ${workloads} cannot leave their zone, so the sizes through the loss of a zone keep no room for those.`,
};

/** What is in the input and not on the nodes at rest. */
export function problemsOf(
  { remarks, workloads, inventory }: Model,
  { simulation }: Sizing,
  today: Placement,
): string[] {
  const idOf = (index: number | undefined) =>
    workloads.find((each) => index !== undefined && each.index === index)?.id ?? inventory.at(index)?.name;
  const refusals = [...remarks.invalid, ...remarks.refused].map(({ index, message }) =>
    [idOf(index), message].filter(Boolean).join(': '),
  );
  const causeFor = (workload: Workload, placed: number) => {
    const diagnosis = today.shortages.get(workload)?.diagnosis;
    return diagnosis && (placed === 0 || diagnosis.quota) ? ` Today: ${causeOf(diagnosis)}` : '';
  };
  const shortages = simulation.tenants
    .filter((set) => !isSystemPod(set.workload))
    .map((set) => ({
      workload: set.workload,
      wanted: podsAtRest(set),
      placed: sum(new Set(set.pods.map(({ template }) => template)), ({ bound }) => bound),
    }))
    .filter(({ wanted, placed }) => placed < wanted)
    .map(
      ({ workload, wanted, placed }) =>
        `${workload.id}: no number of nodes was found that takes ${placed === 0 ? 'any' : `more than ${placed}`} of its ${counted(wanted, 'pod')}.${causeFor(workload, placed)}`,
    );
  const { nodesByName } = simulation.cluster;
  const gaps = [...simulation.daemons.keys()].flatMap((set) => {
    const pools = set.pods
      .filter(
        (pod) => !pod.node && nodesByName.get(pod.target!.name) === pod.target && !simulation.scheduler.schedule(pod),
      )
      .map(({ target }) => target!.group.name);
    return pools.length > 0 ? [`${set.workload.id}: its pod does not land on the nodes of ${listed(pools)}.`] : [];
  });
  return [...refusals, ...shortages, ...gaps];
}

/** What the sizes other than those at rest leave out, and what all of them assume. */
export function notesOf({ workloads, remarks }: Model, { leftOut, pools }: Sizing, hasZones: boolean): string[] {
  const idsOf = (some: readonly { id: string }[]) => listed(some.map(({ id }) => id).sort());
  const unmodelled = workloads.filter(({ status, running }) => status === 'unmodelled' && running.length === 0);
  const downsized = [...pools].filter(([, { isDownsized }]) => isDownsized).map(([{ name }]) => name);
  const occasions = (Object.keys(LEFT_OUT) as Occasion[]).filter((each) => hasZones || each !== 'throughZoneLoss');
  return [
    ...occasions.map((occasion) => {
      const some = leftOut[occasion].map(({ workload }) => workload).filter((workload) => !isSystemPod(workload));
      return some.length > 0 && LEFT_OUT[occasion](idsOf(some));
    }),
    unmodelled.length > 0 && `No size holds ${idsOf(unmodelled)}, whose placement is not modelled.`,
    downsized.length > 0 &&
      `In ${listed(downsized)}, the machines are the smallest that do at rest. The other sizes may take larger ones.`,
    remarks.unverified.length > 0 &&
      `The sizes rest on ${counted(remarks.unverified.length, 'assumption')}, which a check lists as unverified.`,
  ].filter((note) => typeof note === 'string');
}
