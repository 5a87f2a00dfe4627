import { javascript } from 'projen';

/** The folders of `src`. Each may import only from the rows above its own, and from `limits.ts`. */
const LAYERS = [
  ['kube'],
  ['cel', 'workloads'],
  ['catalog'],
  ['api'],
  ['input'],
  ['scheduler'],
  ['autoscalers'],
  ['simulation'],
  ['proof'],
  ['analysis'],
  ['rules'],
  ['advice'],
  ['engine'],
  ['report'],
  ['cli', 'constructs'],
  ['provisioners', 'integrations'],
];

/** Nothing above may import the command line. */
const LEAVES = ['cli'];

const KIND_NAME =
  '/^(Deployment|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Job|CronJob|Rollout)(\\.[a-z.]+)?$/';

/**
 * Makes ESLint refuse an import that points down the layers, a circle of run-time imports, a kind's name outside its
 * adapter, and cdk8s where the CLI would have to load it.
 */
export function enforceLayers(eslint: javascript.Eslint): void {
  const zones = LAYERS.flatMap((row, at) =>
    row.map((layer) => {
      const allowed = [
        ...LAYERS.slice(0, at)
          .flat()
          .filter((folder) => !LEAVES.includes(folder)),
        layer,
      ];
      return {
        target: `src/${layer}`,
        from: 'src',
        except: ['limits.ts', ...allowed].map((entry) => `./${entry}`),
        message: `src/${layer} may import only from: ${allowed.join(', ')}.`,
      };
    }),
  );
  eslint.addRules({ 'import/no-restricted-paths': ['error', { zones }] });
  eslint.addOverride({ files: ['src/**'], rules: { 'import/no-cycle': ['error', { ignoreExternal: true }] } });
  eslint.addOverride({
    files: ['src/**'],
    excludedFiles: ['src/kube/**', 'src/workloads/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: `Literal[value=${KIND_NAME}]`,
          message: "Only src/workloads names a kind. Ask the workload's part.",
        },
      ],
    },
  });
  eslint.addOverride({
    files: ['src/**'],
    excludedFiles: ['src/constructs/**', 'src/provisioners/**', 'src/integrations/jest/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          paths: ['cdk8s', 'constructs', 'cdk8s-plus-28'].map((name) => ({
            name,
            message: 'The engine and the CLI start without cdk8s.',
          })),
        },
      ],
    },
  });
}
