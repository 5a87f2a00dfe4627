import { Filter } from './filter';
import { READS_STORAGE } from './reads';
import { NodeInfo } from '../node-info';
import { Claim } from '../storage';

function driverOf({ volume, storageClass }: Claim): string | undefined {
  return volume ? volume.spec?.csi?.driver : storageClass?.provisioner;
}

export const nodeVolumeLimits: Filter = {
  name: 'NodeVolumeLimits',
  reads: READS_STORAGE,
  prepare({ claims }, { storage }) {
    const { csiNodes, requiredDrivers } = storage.objects;
    if (claims.length === 0 || csiNodes.size + requiredDrivers.size === 0) return undefined;
    const required = claims.flatMap((claim) => driverOf(claim) ?? []).filter((name) => requiredDrivers.has(name));
    const missing = (node: NodeInfo) => {
      const csiNode = csiNodes.get(node.name);
      // A node that a pool makes has no CSINode yet, and a partial input may leave one out.
      if (!csiNode && (!node.status || storage.assumesAbsent)) return undefined;
      return required.find((driver) => !csiNode?.spec?.drivers?.some(({ name }) => name === driver));
    };
    // A volume that is attached already costs nothing more, even on a node that is over its limit.
    const exceeded = (node: NodeInfo) =>
      csiNodes.get(node.name)?.spec?.drivers?.find(({ name, allocatable }) => {
        const attached = new Set(node.pods.flatMap((pod) => pod.claims).filter((claim) => driverOf(claim) === name));
        const added = claims.filter((claim) => driverOf(claim) === name && !attached.has(claim)).length;
        return added > 0 && attached.size + added > (allocatable?.count ?? Infinity);
      });
    return {
      passes: (node) => !missing(node) && !exceeded(node),
      reject(node) {
        const driver = missing(node);
        if (driver) {
          return {
            reasons: [`${driver} CSI driver is not installed on the node`],
            detail: () => `its CSINode does not list ${driver}, whose CSIDriver has preventPodSchedulingIfMissing`,
          };
        }
        return {
          reasons: ['node(s) exceed max volume count'],
          detail: () =>
            `${exceeded(node)!.name} attaches at most ${exceeded(node)!.allocatable?.count} volumes to a node`,
        };
      },
    };
  },
};
