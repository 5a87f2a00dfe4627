import { cdk8s, javascript, JsonFile } from 'projen';
import { enforceLayers } from './projenrc/layers';
import { addCiWorkflow } from './projenrc/workflow';

const project = new cdk8s.ConstructLibraryCdk8s({
  name: 'cdk8s-placement',
  description:
    'Declare node pools once, state where workloads belong, and learn at cdk8s synth whether they will land, roll out and survive an outage',
  keywords: ['cdk8s', 'kubernetes', 'scheduling', 'taints', 'tolerations', 'affinity', 'node-pools'],
  author: 'The cdk8s-placement authors',
  authorAddress: 'https://github.com/cdk8s-placement',
  authorOrganization: true,
  repositoryUrl: 'https://github.com/cdk8s-placement/cdk8s-placement.git',
  license: 'Apache-2.0',
  defaultReleaseBranch: 'main',
  projenrcTs: true,
  projenVersion: '0.104.9',
  packageManager: javascript.NodePackageManager.NPM,
  minNodeVersion: '20.0.0',
  github: false,
  release: false,
  sampleCode: false,

  // The oldest peers are those that cdk8s-plus-28 asks for. `npm run peers` runs the quick start on them.
  cdk8sVersion: '2.68.11',
  constructsVersion: '10.3.0',
  peerDependencyOptions: { pinnedDevDependency: false },
  jsiiVersion: '~5.9.0',
  typescriptVersion: '~5.9.0',
  peerDeps: ['cdk8s-plus-28@^2.0.3'],
  bundledDeps: ['js-yaml@^4', 'picomatch@^4', 'yalps@^0.6.4'],
  devDeps: [
    '@types/node@^20',
    '@types/js-yaml@^4',
    '@types/picomatch@^4',
    'tsx@^4',
    'cdk8s-cli@^2.207',
    'cdk8s-plus-33',
    'ajv@^8',
    'playwright-core',
    '@jest/globals@^30',
    // For the SARIF schema that it ships.
    '@microsoft/jest-sarif@1.0.0-beta.0',
    'esbuild@^0.28',
    // An ES module, which is built into lib/bundle/cel.js.
    '@marcbachmann/cel-js@^8',
  ],
  bin: { 'cdk8s-placement': 'bin/cdk8s-placement' },
  publishToPypi: { distName: 'cdk8s-placement', module: 'cdk8s_placement' },
  publishToGo: { moduleName: 'github.com/cdk8s-placement/cdk8s-placement-go' },
  publishToMaven: {
    mavenGroupId: 'io.github.cdk8s-placement',
    mavenArtifactId: 'cdk8s-placement',
    javaPackage: 'io.github.cdk8splacement',
  },
  jestOptions: {
    jestVersion: '^30',
    updateSnapshot: javascript.UpdateSnapshot.NEVER,
    junitReporting: false,
    jestConfig: {
      collectCoverage: false,
      // By default jest leaves a core idle, which on two cores is half of them.
      maxWorkers: '100%',
      moduleNameMapper: {
        '^cdk8s-placement$': '<rootDir>/src',
        '^cdk8s-placement/jest$': '<rootDir>/src/integrations/jest',
        '^@marcbachmann/cel-js$': '<rootDir>/test/cel/as-commonjs.ts',
      },
    },
  },
  prettier: true,
  prettierOptions: { settings: { printWidth: 120, singleQuote: true } },
  eslintOptions: { dirs: ['src'], devdirs: ['test', 'examples', 'bench', 'scripts'], commandOptions: { fix: false } },
});

// Later releases of jsii-rosetta 5.9 need Node 22.
project.deps.removeDependency('jsii-rosetta');
project.addDevDeps('jsii-rosetta@5.9.72');

// projen needs a later constructs than the oldest peer, so the checkout cannot be on the oldest peers, as jsii advises.
project.addDevDeps('cdk8s@2.70.0', 'constructs@10.5.0', 'cdk8s-plus-28@2.5.6');

project.package.addVersion('1.0.0');
// SARIF takes each rule's help from the manual.
project.package.addField('files', [
  'bin',
  'lib/**/*.d.ts',
  'lib/bundle',
  'schemas',
  '.jsii',
  'API.md',
  'docs/rules.md',
]);
project.package.addField('main', 'lib/bundle/index.js');
project.package.addField('exports', {
  '.': { types: './lib/index.d.ts', default: './lib/bundle/index.js' },
  './jest': { types: './lib/integrations/jest/index.d.ts', default: './lib/bundle/jest.js' },
  './package.json': './package.json',
  './.jsii': './.jsii',
});
project.package.addField('typesVersions', { '*': { jest: ['lib/integrations/jest/index.d.ts'] } });
project.tasks.addEnvironment('JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION', '20');
project.gitignore.addPatterns('examples/**/dist/', 'examples/**/target/');

project.compileTask.reset('jsii --silence-warnings=reserved-word --silence-warnings=missing-dev-dependency');
project.compileTask.exec('tsx scripts/bundle/main.ts');

// npm runs this after `npm ci`, before `npm pack`, and when it installs from a git URL.
project.setScript('prepare', 'projen compile');

// A global is slow to look up in jest's sandbox, and the engine uses these two in its inner loops.
project.jest!.config.sandboxInjectedGlobals = ['Math', 'Infinity'];

// Some tests run the built package.
project.testTask.reset('jest --ci', { receiveArgs: true });
project.testTask.prependSpawn(project.compileTask);

project.tasks.tryFind('compat')!.reset('tsx scripts/api-baseline.ts check');
project.addTask('baseline', {
  description: 'Record additions to the API. A change that breaks it is refused',
  steps: [{ spawn: 'compile' }, { spawn: 'compat' }, { exec: 'tsx scripts/api-baseline.ts record' }],
});
project.addTask('peers', {
  description: 'Run the quick start from the tarball, on old and new peers, as an ES module and on the Node LTS',
  exec: 'tsx test/installed/peers.ts',
  receiveArgs: true,
});
project.addTask('bindings', {
  description: 'Build the Python, Go and Java packages, and run the quick start on each',
  exec: 'tsx test/installed/bindings.ts',
  receiveArgs: true,
});
// A Go module that is generated beside the checkout's own peers does not compile.
project.tasks.tryFind('package:go')!.reset('tsx test/installed/bindings.ts go');
project.addTask('example', {
  description: 'Run `cdk8s synth` on the quick-start app',
  cwd: 'examples/quick-start',
  env: { CDK8S_CHECK_UPGRADE: 'false' },
  exec: 'cdk8s synth',
});
project.addTask('format', {
  description: 'Format the code',
  exec: 'prettier --log-level warn --write "**/*.ts" .projenrc.ts',
});
project.addTask('conformance', {
  description: 'Compare the engine with a real control plane',
  exec: 'tsx test/conformance/main.ts',
  receiveArgs: true,
});
project.addTask('conformance:operators', {
  description: 'Compare the adapters with the real operators',
  exec: 'tsx test/conformance/operators/main.ts',
  receiveArgs: true,
});
project.addTask('bench', { description: 'Measure speed and memory', exec: 'tsx bench/main.ts', receiveArgs: true });
project.addTask('conformance:autoscalers', {
  description: 'Compare how pools grow with the real Karpenter',
  exec: 'tsx test/conformance/autoscalers/main.ts',
  receiveArgs: true,
});
project.addTask('fuzz', {
  description: 'Fuzz the parsers and the engine',
  exec: 'tsx test/fuzz/main.ts',
  receiveArgs: true,
});
project.addTask('refresh-machines', {
  description: 'Rebuild the machine tables from their sources',
  exec: 'tsx scripts/refresh-machines.ts',
  receiveArgs: true,
});

// The platform template is two packages, which its test type-checks once they are installed.
for (const folder of ['examples', 'bench', 'scripts']) {
  new JsonFile(project, `${folder}/tsconfig.json`, {
    obj: {
      extends: '../tsconfig.json',
      compilerOptions: { noEmit: true, rootDir: '..' },
      include: ['**/*.ts'],
      exclude: ['**/node_modules', 'platform-template'],
    },
  });
}

// The quick start is also the README's first screen, and is kept short.
project.prettier!.addIgnorePattern('examples/quick-start/');

addCiWorkflow(project);

enforceLayers(project.eslint!);
project.eslint!.addOverride({
  files: ['test/**', 'examples/**', 'bench/**', 'scripts/**'],
  rules: { 'import/no-extraneous-dependencies': 'off' },
});
project.eslint!.addRules({ 'import/no-unresolved': ['error', { ignore: ['^cdk8s-placement'] }] });

project.synth();
