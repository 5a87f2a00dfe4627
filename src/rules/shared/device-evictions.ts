import { DeviceModel } from '../../input/devices';
import { Match } from '../../input/devices/matches';
import { Workload } from '../../input/workload';
import { sortedBy } from '../../kube/collections';
import { formatTaint, tolerates } from '../../kube/taints';
import { NodeTaint, Toleration } from '../../kube/types';
import { podField } from '../../workloads/field-map';
import { Observation } from '../rule';

/** The soonest that a device's taint evicts a workload's pods, of all the devices that its claims can be given. */
export function evictionByDevice(workload: Workload, devices: DeviceModel): Observation[] {
  const claims = devices.needsOf(workload.namespace, workload.spec)?.claims ?? [];
  const stays = claims.flatMap(({ title, requests }) =>
    requests.flat().flatMap(({ field, matches, tolerations }) =>
      // With no toleration it gets no tainted device.
      (tolerations.length > 0 ? devices.supply.all : [])
        .filter(({ id }) => matches.byDevice[id] === Match.USABLE)
        .flatMap(({ spec, taints }) =>
          taints.map((taint) => ({ title, field, device: spec.name, taint, seconds: stayUnder(taint, tolerations) })),
        ),
    ),
  );
  const [soonest] = sortedBy(
    stays.filter(({ seconds }) => seconds !== Infinity),
    ({ seconds }) => [seconds ?? 0],
  );
  if (!soonest) return [];
  const { title, field, device, taint, seconds } = soonest;
  const when =
    seconds === undefined
      ? 'only through a toleration that names no effect. That does not stop eviction, so its pod is evicted at once'
      : `for only ${seconds} s. Its pod is evicted once the taint is that old`;
  return [
    {
      workload,
      aspect: 'device',
      field: podField(workload, 'resourceClaims'),
      message: `${title} can be given device ${device}, but tolerates ${formatTaint(taint)} on it ${when}.`,
      hints: [
        `In ${field}.tolerations of ${title}, set effect: NoExecute and no tolerationSeconds to let it stay, or remove the toleration to keep it away.`,
      ],
    },
  ];
}

/**
 * Unlike a node's taint, any toleration without a limit cancels it, and only those that name NoExecute count.
 * Undefined if none does.
 */
function stayUnder(taint: NodeTaint, tolerations: readonly Toleration[]): number | undefined {
  if (taint.effect !== 'NoExecute') return Infinity;
  const limits = tolerations
    .filter((toleration) => toleration.effect === 'NoExecute' && tolerates(toleration, taint))
    .map(({ tolerationSeconds = Infinity }) => Math.max(0, tolerationSeconds));
  if (limits.length === 0) return undefined;
  return limits.includes(Infinity) ? Infinity : Math.min(...limits);
}
