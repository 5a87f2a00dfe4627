import { Severity } from '../../api/finding';
import { Format, formatCheck, FORMATS } from '../../report/formats';
import { nameOfCluster, reportOnFiles } from '../../report/from-files';
import { BASELINE_FLAGS, baselineFrom, updateBaseline } from '../baseline-flags';
import { CHECK_FLAGS, checkOptionsFrom } from '../check-flags';
import { Command, ExitCode } from '../command';
import { formatFlag } from '../flags';
import { LOAD_FLAGS, loadObjects } from '../load';
import { RULE_FLAGS, rulesFrom } from '../rule-flags';
import { SCENARIO_FLAGS, scenarioFrom } from '../scenario-flags';

export const command: Command = {
  usage: '[flags] PATH...',
  description: [
    'Say whether every workload lands, rolls out and survives. A PATH is a YAML or JSON file, a folder, or - for',
    'standard input. Together they hold the workloads and the cluster: Nodes, a cluster file, Karpenter NodePools,',
    'an eksctl ClusterConfig or the output of terraform show -json.',
    'Exit codes: 0 no error, 1 errors, 2 bad usage or unreadable input.',
  ].join('\n'),
  flags: {
    format: formatFlag(FORMATS),
    'fail-on-warnings': { help: 'Exit 1 on a warning too' },
    explain: { help: "Add each workload's feasibleNodes and candidates to the JSON" },
    ...BASELINE_FLAGS,
    ...RULE_FLAGS,
    ...SCENARIO_FLAGS,
    ...CHECK_FLAGS,
    ...LOAD_FLAGS,
  },
  examples: {
    "Check manifests against a cluster's Nodes": 'kubectl get nodes -o yaml | cdk8s-placement check dist/ -',
    'Check a Helm chart against a cluster file': 'helm template ./chart | cdk8s-placement check - cluster.yaml',
    'Accept the findings of today, and fail on new ones':
      'cdk8s-placement check --baseline baseline.json --update-baseline dist/ nodes.yaml',
    'What if a zone fails?': 'cdk8s-placement check --lose-zone eu-west-1a dist/ nodes.yaml',
    'What if a zone is fenced off?':
      'cdk8s-placement check --change zone=eu-west-1a,add-taint=fenced:NoSchedule dist/ nodes.yaml',
    'Write a report to open in a browser': 'cdk8s-placement check --format html dist/ nodes.yaml > report.html',
  },

  run({ operands, flags, output }) {
    const format = (flags.value('format') ?? 'text') as Format;
    const options = {
      ...checkOptionsFrom(flags),
      scenario: scenarioFrom(flags),
      baseline: baselineFrom(flags),
      rules: rulesFrom(flags),
      explain: flags.has('explain'),
    };
    const files = loadObjects(operands, { flags, output });
    const { report, texts } = formatCheck(
      (look) =>
        updateBaseline(
          reportOnFiles(files, options, (stage) => output.progress(stage), look),
          flags,
          output,
        ),
      [format],
      {
        color: output.color,
        root: process.cwd(),
        defaultFile: files.origins[0]?.file,
        clusterName: () => nameOfCluster(files),
      },
    );
    output.print(texts[0]);
    // A `helm template` that failed leaves an empty file, which would otherwise pass in silence.
    if (report.workloads.length === 0) output.note('The input holds no workloads, so no placement was checked.');

    const failsOnWarnings =
      flags.has('fail-on-warnings') && report.findings.some(({ severity }) => severity === Severity.WARNING);
    if (report.ok && failsOnWarnings) output.note('Failing on warnings, as --fail-on-warnings asks.');
    return report.ok && !failsOnWarnings ? ExitCode.OK : ExitCode.FAILED;
  },
};
