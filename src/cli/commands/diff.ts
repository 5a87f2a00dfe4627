import { PlacementDiff } from '../../api/diff';
import { diffOnFiles } from '../../report/diff/from-files';
import { formatDiffMarkdown } from '../../report/diff/markdown';
import { formatDiff } from '../../report/diff/text';
import { formatJson } from '../../report/json';
import { TextOptions } from '../../report/terminal';
import { CHECK_FLAGS, checkOptionsFrom } from '../check-flags';
import { Command, ExitCode } from '../command';
import { LOAD_FLAGS } from '../load';
import { RULE_FLAGS, rulesFrom } from '../rule-flags';
import { SCENARIO_FLAGS, scenarioFrom } from '../scenario-flags';
import { loadSides, SIDE_FLAGS } from '../sides';

const FORMATS: Record<string, (diff: PlacementDiff, options: TextOptions) => string> = {
  text: formatDiff,
  json: formatJson,
  markdown: formatDiffMarkdown,
};

export const command: Command = {
  usage: '--before PATH --after PATH [flags] [PATH...]',
  description: [
    'Say what a change does: the findings that are new or gone, the workloads that move or restart, and the nodes and',
    'cost of each pool. The other PATHs, such as the cluster, go to both sides.',
    'Exit codes: 0 it adds no error, 1 it adds an error, 2 bad usage or unreadable input.',
  ].join('\n'),
  flags: {
    ...SIDE_FLAGS,
    format: {
      choices: Object.keys(FORMATS),
      short: 'o',
      help: 'What to write to standard output. markdown is for a pull request comment. Default: text',
    },
    ...RULE_FLAGS,
    ...SCENARIO_FLAGS,
    ...CHECK_FLAGS,
    ...LOAD_FLAGS,
  },
  examples: {
    'What does this pull request do?': 'cdk8s-placement diff --before base/dist/ --after dist/ cluster.yaml',
    'Which apps does a change to the pools break?':
      'cdk8s-placement diff --before cluster.yaml --after new-cluster.yaml apps/',
  },

  run(invocation) {
    const { flags, output } = invocation;
    const options = { ...checkOptionsFrom(flags), scenario: scenarioFrom(flags), rules: rulesFrom(flags) };
    const [before, after] = loadSides(invocation);
    let hasWorkloads = false;
    const diff = diffOnFiles(before, after, options, {
      onProgress: (stage) => output.progress(stage),
      look: ({ outcomes }) => (hasWorkloads ||= outcomes.length > 0),
    });
    output.print(FORMATS[flags.value('format') ?? 'text'](diff, output));
    // With the apps' path forgotten, any change to the pools would look harmless.
    if (!hasWorkloads) output.note('Neither side holds a workload, so only the pools were compared.');
    return diff.ok ? ExitCode.OK : ExitCode.FAILED;
  },
};
