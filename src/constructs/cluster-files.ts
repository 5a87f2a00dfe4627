import { blame, Place } from './props';
import { Origin } from '../api/origin';
import { toClusterFile } from '../input/cluster';
import { ClusterDescription } from '../input/cluster/description';
import { wholeClusterIn } from '../input/cluster-in-files';
import { readObjects } from '../input/files';

/** What a cluster's `files` hold. */
export interface ClusterFiles {
  readonly objects: readonly unknown[];
  readonly origins: readonly Origin[];
  readonly description: ClusterDescription;
}

/** Pools that name no zones, as Karpenter's may not, get the cluster's. */
export function readClusterFiles(place: Place, paths: readonly string[], zones: readonly string[]): ClusterFiles {
  const bare: ClusterDescription = { zones: [...new Set(zones)], admissionPlugins: [], pools: [] };
  if (paths.length === 0) return { objects: [], origins: [], description: bare };
  return blame(place, () => {
    const files = readObjects(paths);
    const description = wholeClusterIn({ ...files, objects: [...files.objects, toClusterFile(bare)] });
    return { objects: files.objects, origins: files.origins, description };
  });
}
