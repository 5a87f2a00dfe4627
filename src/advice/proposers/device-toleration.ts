import { Alternative } from '../../input/devices/claims';
import { Match } from '../../input/devices/matches';
import { parseField, valueAt } from '../../kube/objects';
import { distinctTaints, isTolerated, tolerationFor } from '../../kube/taints';
import { Toleration } from '../../kube/types';
import { claimsThatStop } from '../hints/devices';
import { WorkloadProblem } from '../problem';
import { editing, Proposal } from '../proposal';

/** Has a request tolerate the taints of devices that it selects. One that evicts marks a broken device, and stays. */
export function tolerateDevices(problem: WorkloadProblem): Proposal[] {
  const tolerating = (index: number, { field, matches }: Alternative): Proposal[] => {
    const path = [...parseField(field), 'tolerations'];
    const written = (valueAt(problem.objects[index], path) ?? []) as Toleration[];
    const taints = problem.analysis.model
      .devices!.supply.all.filter(({ id }) => matches.byDevice[id] === Match.TAINTED)
      .flatMap((device) => device.taints)
      .filter((taint) => taint.effect === 'NoSchedule' && !isTolerated(taint, written));
    const distinct = distinctTaints(taints);
    const edits = [{ path, value: [...written, ...distinct.map(tolerationFor)] }];
    return distinct.length > 0 ? [editing(problem, edits, { type: 'tolerate', taints: distinct }, index)] : [];
  };
  return claimsThatStop(problem).flatMap(({ index, requests }) =>
    index === undefined ? [] : requests.flat().flatMap((alternative) => tolerating(index, alternative)),
  );
}
