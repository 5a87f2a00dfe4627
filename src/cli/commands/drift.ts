import { findDrift } from '../../engine/drift';
import { wholeClusterIn } from '../../input/cluster-in-files';
import { formatDrift } from '../../report/drift';
import { formatJson } from '../../report/json';
import { checkOptionsFrom, MODEL_FLAGS } from '../check-flags';
import { Command, ExitCode } from '../command';
import { formatFlag } from '../flags';
import { LOAD_FLAGS, loadObjects } from '../load';

export const command: Command = {
  usage: '[flags] PATH...',
  description: [
    'Compare declared pools with the Nodes that exist. The PATHs hold the pools (a cluster file, Karpenter NodePools or',
    'an eksctl ClusterConfig) and a dump of the Nodes. Add the workloads to learn which of them each difference strands',
    'or lets in. It contacts no cluster. Exit codes: 0 no drift, 1 drift, 2 bad usage or unreadable input.',
  ].join('\n'),
  flags: {
    format: formatFlag(['text', 'json']),
    ...MODEL_FLAGS,
    ...LOAD_FLAGS,
  },
  examples: {
    'Has anyone changed the nodes by hand?': 'kubectl get nodes -o yaml | cdk8s-placement drift cluster.yaml -',
    'And whom does it affect?': 'cdk8s-placement drift cluster.yaml nodes.yaml dist/',
  },

  run({ operands, flags, output }) {
    const options = checkOptionsFrom(flags);
    const files = loadObjects(operands, { flags, output });
    // So that a problem is told with its file and line.
    wholeClusterIn(files);
    const report = findDrift(files.objects, options, (stage) => output.progress(stage));
    output.print(flags.value('format') === 'json' ? formatJson(report) : formatDrift(report, output));
    return report.ok ? ExitCode.OK : ExitCode.FAILED;
  },
};
