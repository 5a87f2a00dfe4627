import { withExplainer } from '../../engine/explain';
import { InputError } from '../../kube/errors';
import { accessTo, explainPool, explainWorkload } from '../../report/explain';
import { findingsAbout } from '../../report/facts';
import { reportOnFiles } from '../../report/from-files';
import { formatJson } from '../../report/json';
import { findPool, findWorkload } from '../../report/lookup';
import { CHECK_FLAGS, checkOptionsFrom } from '../check-flags';
import { Command, ExitCode } from '../command';
import { formatFlag } from '../flags';
import { LOAD_FLAGS, loadObjects } from '../load';

const POOL_PREFIX = 'pool/';

export const command: Command = {
  usage: '[flags] WORKLOAD|pool/NAME PATH...',
  description: [
    "For a workload, show every pool's verdict on its first pod, filter by filter, with the scores. WORKLOAD is NAME,",
    'KIND/NAME, NAMESPACE/NAME or KIND/NAMESPACE/NAME. For a pool, show who can land on it and through which toleration.',
    'The PATHs are those of "check". Exits 0 whatever the verdict.',
  ].join('\n'),
  flags: {
    format: formatFlag(['text', 'json']),
    ...CHECK_FLAGS,
    ...LOAD_FLAGS,
  },
  examples: {
    'Why is it Pending?': 'cdk8s-placement explain deployment/web dist/ nodes.yaml',
    'Who can land on the GPU nodes?': 'cdk8s-placement explain pool/gpu dist/ nodes.yaml',
  },

  run({ operands: [subject, ...paths], flags, output }) {
    if (paths.length === 0) {
      throw new InputError(
        `explain takes a workload or a pool, and then the paths: cdk8s-placement explain ${command.usage}`,
      );
    }
    const options = checkOptionsFrom(flags);
    const files = loadObjects(paths, { flags, output });
    const { report, explained } = withExplainer((look) =>
      reportOnFiles(files, options, (stage) => output.progress(stage), look),
    );
    const json = flags.value('format') === 'json';

    // A workload in a namespace that is called "pool" has to be given by its full id.
    if (subject.startsWith(POOL_PREFIX)) {
      const pool = findPool(report, subject.slice(POOL_PREFIX.length));
      const workloads = report.workloads.map((workload) => explained(workload, pool.name));
      output.print(
        json
          ? formatJson({ pool, workloads: workloads.map((workload) => accessTo(pool.name, workload)) })
          : explainPool({ ...report, workloads }, pool, output),
      );
    } else {
      const workload = explained(findWorkload(report, subject));
      const findings = findingsAbout(workload, report.findings);
      output.print(json ? formatJson({ workload, findings }) : explainWorkload(report, workload, output));
    }
    return ExitCode.OK;
  },
};
