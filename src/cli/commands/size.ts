import { SizeReport } from '../../api/size-report';
import { runSize } from '../../engine/size';
import { FileObjects } from '../../input/files';
import { nameOfCluster, refuseUncheckable } from '../../report/from-files';
import { formatSizeHtml } from '../../report/html/size';
import { formatJson } from '../../report/json';
import { formatSize } from '../../report/size';
import { TextOptions } from '../../report/terminal';
import { checkOptionsFrom, MODEL_FLAGS } from '../check-flags';
import { Command, ExitCode } from '../command';
import { formatFlag } from '../flags';
import { LOAD_FLAGS, loadObjects } from '../load';

const FORMATS: Record<string, (report: SizeReport, options: TextOptions, files: FileObjects) => string> = {
  text: formatSize,
  json: formatJson,
  html: (report, _, files) => formatSizeHtml(report, nameOfCluster(files)),
};

export const command: Command = {
  usage: '[flags] PATH...',
  description: [
    'Find the fewest nodes for each pool, whatever its bounds: at rest, through any one update, with every autoscaler at',
    "its maximum, and through the loss of a zone. Say how many more replicas of each workload fit within today's bounds.",
    'The PATHs are as for check. Exit codes: 0 the sizes hold everything, 1 they do not, 2 bad usage or unreadable input.',
  ].join('\n'),
  flags: {
    format: formatFlag(Object.keys(FORMATS)),
    ...MODEL_FLAGS,
    ...LOAD_FLAGS,
  },
  examples: {
    'How many nodes do these apps take?': 'cdk8s-placement size dist/ cluster.yaml',
    'How few could a running cluster do with?': 'kubectl get nodes,pods -A -o yaml | cdk8s-placement size -',
  },

  run({ operands, flags, output }) {
    const options = checkOptionsFrom(flags);
    const files = loadObjects(operands, { flags, output });
    refuseUncheckable(files);
    const report = runSize(files.objects, options, (stage) => output.progress(stage));
    output.print(FORMATS[flags.value('format') ?? 'text'](report, output, files));
    if (report.workloads.length === 0) output.note('The input holds no workloads, so no pool needs a node.');
    return report.ok ? ExitCode.OK : ExitCode.FAILED;
  },
};
