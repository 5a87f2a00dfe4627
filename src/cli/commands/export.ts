import { existsSync, realpathSync } from 'node:fs';
import { sourceKindOf } from '../../input/cluster';
import { formatClusterFile } from '../../input/cluster/file/write';
import { writeAtomically } from '../../input/cluster/write-atomically';
import { wholeClusterIn } from '../../input/cluster-in-files';
import { FileObjects } from '../../input/files';
import { readModel } from '../../input/model';
import { withDaemonOverhead } from '../../input/platform/daemon-overhead';
import { InputError } from '../../kube/errors';
import { counted } from '../../kube/wording';
import { Command, ExitCode } from '../command';
import { LOAD_FLAGS, loadObjects } from '../load';

export const command: Command = {
  usage: '[flags] PATH...',
  description: [
    'Write a cluster file from a dump of Nodes, Karpenter NodePools, an eksctl ClusterConfig, other cluster files, or',
    "any of them together. It holds the pools, and each DaemonSet's requests, selectors and tolerations. It holds nothing",
    'else of any pod, and so no secrets or environments.',
  ].join('\n'),
  flags: {
    output: { value: 'FILE', help: 'The file to write, whole or not at all. Default: standard output' },
    format: { choices: ['yaml', 'json'], short: 'o', help: 'Default: json if FILE ends in .json, else yaml' },
    name: { value: 'NAME', help: "The cluster's name. Default: that in the input, else cluster" },
    ...LOAD_FLAGS,
  },
  examples: {
    'Describe the cluster that exists':
      'kubectl get nodes,daemonsets -A -o yaml | cdk8s-placement export --name prod --output cluster.yaml -',
    'Describe the pools in a Terraform state': 'terraform show -json | cdk8s-placement export --output cluster.yaml -',
    'See an eksctl config as the check sees it': 'cdk8s-placement export eksctl.yaml',
  },

  run({ operands, flags, output }) {
    const files = loadObjects(operands, { flags, output });
    const cluster = wholeClusterIn(files);
    if (cluster.pools.length === 0) {
      throw new InputError(
        'The input has no Nodes and no pools. Give a dump (kubectl get nodes -o yaml), Karpenter NodePools, an eksctl ClusterConfig or the output of terraform show -json.',
      );
    }
    const path = flags.value('output') ?? '-';
    const isJson = (flags.value('format') ?? path.split('.').pop()?.toLowerCase()) === 'json';
    const described = withDaemonOverhead(cluster, readModel(files.objects, { partial: true }).workloads);
    const text = formatClusterFile(
      { ...described, name: flags.value('name') ?? cluster.name },
      isJson ? 'json' : 'yaml',
    );
    if (path === '-') {
      output.print(text);
    } else {
      refuseToReplaceInput(path, files);
      writeAtomically(path, text);
      output.note(`Wrote ${counted(cluster.pools.length, 'pool')} to ${path}.`);
    }
    return ExitCode.OK;
  },
};

/** A cluster file may be rewritten in place. Any other input would be lost. */
function refuseToReplaceInput(path: string, { objects, origins }: FileObjects): void {
  if (!existsSync(path)) return;
  const inputs = new Set(origins.filter((_, index) => sourceKindOf(objects[index]) !== 'file').map(({ file }) => file));
  if ([...inputs].some((file) => existsSync(file) && realpathSync(file) === realpathSync(path))) {
    throw new InputError(`--output ${path} is one of the inputs, and would be lost. Name another file.`);
  }
}
