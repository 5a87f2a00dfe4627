import { cli } from './cli';
import { version } from '../../package.json';
import { CHECK_FLAGS, checkOptionsFrom } from '../../src/cli/check-flags';
import { COMMANDS } from '../../src/cli/command-table';
import { parseFlags } from '../../src/cli/flags';
import { SCENARIO_FLAGS, scenarioFrom } from '../../src/cli/scenario-flags';

test('--version prints the version alone', () => {
  expect(cli(['--version'])).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
});

test.each(['--help', '-h', 'help'])('%s lists the commands, with examples', (flag) => {
  expect(cli([flag])).toEqual({
    code: 0,
    stdout: expect.stringMatching(/check.*explain.*drift.*export.*Examples:.*Exit codes/s),
    stderr: '',
  });
});

test.each(Object.keys(COMMANDS))('%s has help with flags and examples', (name) => {
  const help = cli([name, '--help']);
  expect(help).toEqual({
    code: 0,
    stdout: expect.stringMatching(new RegExp(`^Usage: cdk8s-placement ${name} .*Flags:.*Examples:\n  # `, 's')),
    stderr: '',
  });
  expect(cli(['help', name])).toEqual(help);
});

test.each([
  ['', 'No command given'],
  ['chekc', 'Did you mean check?'],
  ['constructor', 'Use one of: check, explain'],
  ['check', 'No PATH given'],
  ['check --lose-zon a x', 'Did you mean --lose-zone?'],
  ['check --constructor x', 'Unknown flag'],
  ['check --format yaml x', 'Use one of: text, json, sarif, html'],
  ['check x --drain', '--drain needs a value'],
  ['check --drain= x', '--drain needs a value'],
  ['check --drain --explain x', '--drain needs a value'],
  ['check --lose-zone a --lose-zone b x', '--lose-zone is given twice'],
  ['check --namespace Team_A x', '--namespace takes the name of a Namespace. "Team_A" must be lower-case'],
  ['size -n a.b x', '--namespace takes the name of a Namespace'],
  ['check --surge 2 x', '--surge goes with --replace-pool'],
  ['check --replace-pool a --surge 25% x', '--surge takes a whole number'],
  ['check --fail-on-warnings=false x', 'takes no value'],
  ['check --severity unschedulable x', 'takes RULE=error|warning|info'],
  ['check --severity unschedulable=fatal x', 'Use one of: error, warning, info'],
  ['check --workload-kind CloneSet x', 'takes KIND.GROUP=TEMPLATE_PATH'],
  ['check --change zone=a x', 'it changes nothing'],
  ['check --change zone=,cordon x', 'zone needs a value'],
  ['check --change cordon=false x', 'cordon takes no value'],
  ['check --change zone=a,zone=b,cordon x', 'zone is given twice'],
  ['check --change zoen=a,cordon x', 'Did you mean zone?'],
  ['check --change condition=sad x', 'Use one of: not-ready'],
  ['check no/such/file', 'no/such/file: no such file or folder'],
  ['check -- --odd-name', '--odd-name: no such file or folder'],
  ['explain x', 'explain takes a workload or a pool, and then the paths'],
])('"%s" exits 2 and says: %s', (args, message) => {
  const { code, stdout, stderr } = cli(args.split(' ').filter(Boolean));
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^ +at /m);
});

describe('flags', () => {
  const flagsOf = (args: string) =>
    parseFlags(args.split(' ').filter(Boolean), { ...CHECK_FLAGS, ...SCENARIO_FLAGS }).flags;

  test('default to partial input and no scenario', () => {
    expect(checkOptionsFrom(flagsOf(''))).toEqual({ partial: true, severities: {} });
    expect(scenarioFrom(flagsOf(''))).toBeUndefined();
  });

  test('set every option', () => {
    expect(
      checkOptionsFrom(
        flagsOf(
          [
            '--no-partial --kubernetes-version=1.30 -n shop --admission-plugin A,B --admission-plugin C --feature-gates D=true,E=false --severity preempted=info',
            '--workload-kind X.a.io=spec.template,spec.size --workload-kind Y.a.io=spec.pod',
          ].join(' '),
        ),
      ),
    ).toEqual({
      partial: false,
      kubernetesVersion: '1.30',
      defaultNamespace: 'shop',
      admissionPlugins: ['A', 'B', 'C'],
      featureGates: { D: true, E: false },
      severities: { preempted: 'info' },
      workloadKinds: [
        { kind: 'X.a.io', templatePath: 'spec.template', replicasPath: 'spec.size' },
        { kind: 'Y.a.io', templatePath: 'spec.pod' },
      ],
    });
  });

  test('set every field of a scenario', () => {
    expect(
      scenarioFrom(
        flagsOf(
          [
            '--lose-zone a --lose-node b --drain c --lose-node e --drain f --lose-spot --replace-pool g --surge 0 --change pool=p,zone=z,cordon,add-taint=k=v:NoExecute',
            '--change node=n,remove --change remove-taint=k:NoSchedule,condition=not-ready',
          ].join(' '),
        ),
      ),
    ).toEqual({
      loseZone: 'a',
      loseNodes: ['b', 'e'],
      drainNodes: ['c', 'f'],
      loseSpot: true,
      replacePool: 'g',
      surge: 0,
      changes: [
        { pool: 'p', zone: 'z', cordon: true, addTaint: 'k=v:NoExecute' },
        { node: 'n', remove: true },
        { removeTaint: 'k:NoSchedule', condition: 'not-ready' },
      ],
    });
  });
});
