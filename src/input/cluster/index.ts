export { poolFinder } from './dump/membership';
export { toClusterFile } from './file/to-object';
export { type ClusterReading, readCluster, readWholeCluster } from './read-cluster';
export { type ClusterProblem, sourceKindOf } from './sources';
