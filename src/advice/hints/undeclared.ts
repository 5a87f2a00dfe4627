import { NearMiss } from './near-miss';
import { describeAmount, formatAmount } from '../../kube/quantity';
import { listed } from '../../kube/wording';
import { nodeResourcesFit } from '../../scheduler/filters/node-resources-fit';
import { isStoppedBy, WorkloadProblem } from '../problem';
import { mostAllocatable } from '../room';

export const DISK = 'ephemeral-storage';

/**
 * Requests that no node holds, where the pools' description is a likelier cause than the request: it leaves a resource
 * out, or sizes a disk that is a setting of the pool and not of the machine.
 */
export function undeclaredResources(problem: WorkloadProblem): NearMiss[] {
  if (!isStoppedBy(problem, nodeResourcesFit)) return [];
  const { pending, evidence, analysis } = problem;
  const hosts = evidence.hostsOf(pending!.set);
  const { nodes, cluster } = analysis.model;
  // What a Node object shows is a fact, and no declaration.
  const seen = new Set(nodes.filter(({ index }) => index !== undefined).map(({ group }) => group));
  const names = cluster.pools
    .map(({ name }) => name)
    .filter((name) => !seen.has(name) && hosts.some(({ pool }) => pool === name));
  if (names.length === 0) return [];
  const pools = poolsNamed(names);
  const claimed = cluster.pools
    .filter(({ name, machines }) => names.includes(name) && machines.some(({ draGpus }) => draGpus))
    .map(({ name }) => name);
  const { demands, devices } = pending!.set.template;
  return demands.flatMap(({ name, resource, amount }) => {
    const most = mostAllocatable(hosts, resource);
    if (most >= amount || devices?.counted.some((each) => each.name === name)) return [];
    if (most === 0 && name.startsWith('nvidia.com/') && claimed.length > 0) {
      return [
        {
          hint: `The GPUs of ${poolsNamed(claimed)} come through DRA, so ask for them with a resource claim, as UseGpus does.`,
        },
      ];
    }
    if (most === 0) {
      return [{ hint: `No ${name} is declared for ${pools}. If the real nodes have it, add it to the machine.` }];
    }
    if (name !== DISK) return [];
    const hint =
      `It requests ${describeAmount(name, amount)}, and the disks of ${pools} leave pods at most ${formatAmount(name, most)}. ` +
      "A disk that is not declared is taken to have its platform's default size. Declare the real size, or give the nodes larger disks.";
    return [{ hint }];
  });
}

const poolsNamed = (names: readonly string[]): string => `${names.length > 1 ? 'pools' : 'pool'} ${listed(names)}`;
