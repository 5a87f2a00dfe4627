import { Autoscaler } from './autoscaler';
import { Launcher, nodesInZoneOf } from './launcher';
import { Offer } from './offers';
import { sizedLaunches } from './sizing';
import { lowestFirst, sortedBy } from '../kube/collections';
import { MachineType, sizeOf } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { PodInfo } from '../scheduler/pod-info';
import { hasRoom } from '../scheduler/resource-vector';
import { preferenceFor } from '../scheduler/scores/node-affinity';
import { discouragements } from '../scheduler/scores/taint-toleration';

/** Grows a pool that names no autoscaler: by any node that the pool has and the pod fits. */
export class UnnamedAutoscaler implements Autoscaler {
  private places?: ReadonlyMap<MachineType, number>;

  constructor(private readonly launcher: Launcher) {}

  public machinesIn({ machines }: Offer): readonly MachineType[] {
    return machines;
  }

  public refusalOf(): undefined {
    return undefined;
  }

  /**
   * Nodes that their DaemonSets fit come first. Then by the pod's preferences, the pool's weight, least waste, and the
   * emptiest zone.
   */
  public growFor(pod: PodInfo, offers: readonly Offer[]): NodeInfo | undefined {
    const { launcher } = this;
    const { spec } = pod.template;
    const launches = sizedLaunches(pod.template, offers, this.machinesIn, launcher);
    return launcher.launchFirst(
      pod,
      lowestFirst(launches, ({ offer, offer: { group, sample }, machine }) => [
        Number(!hasRoom(machine.allocatable, launcher.overheadOn(offer))),
        discouragements(spec, sample),
        -preferenceFor(spec, sample),
        -group.recipe!.weight,
        this.placeOf(machine),
        nodesInZoneOf(offer),
      ]),
    );
  }

  /** Its place among all the pools' machines: by size, and then in the order of the pools. */
  private placeOf(machine: MachineType): number {
    const all = () => this.launcher.groups.flatMap(({ recipe }) => recipe?.machines ?? []);
    this.places ??= new Map(sortedBy(all(), sizeOf).map((each, place) => [each, place]));
    return this.places.get(machine)!;
  }
}
