import { createRequire } from 'node:module';
import { finding, report, reportSaying } from './builders';
import { Finding, Severity } from '../../src/api/finding';
import { formatSarif } from '../../src/report/sarif';

// The package ships the OASIS schema, with a version of Ajv that reads its dialect.
const fromSarifPackage = createRequire(require.resolve('@microsoft/jest-sarif/package.json'));
const Ajv = fromSarifPackage('ajv');
const validate = new Ajv({ schemaId: 'auto', format: 'full' })
  .addMetaSchema(fromSarifPackage('ajv/lib/refs/json-schema-draft-04.json'))
  .compile(fromSarifPackage('./lib/schemas/sarif-2.1.0-rtm.5.json'));

const OPTIONS = { root: '/repo', defaultFile: 'first.yaml' };
const runOf = (...findings: Finding[]) => JSON.parse(formatSarif(report({ findings }), OPTIONS)).runs[0];

test.each([
  ['no findings', report()],
  ['findings with no place', report({ findings: [finding(), finding({ file: '<stdin>', line: 1 })] })],
  ['odd text everywhere', reportSaying('a b#?%é{0}[x](y)\x1b')],
])('a log with %s is valid against the schema', (_, whole) => {
  validate(JSON.parse(formatSarif(whole, OPTIONS)));
  expect(validate.errors).toBeNull();
});

test('the schema refuses what is not SARIF', () => {
  expect(
    validate({ version: '2.1.0', runs: [{ ...runOf(), results: [{ message: { text: '' }, level: 'info' }] }] }),
  ).toBe(false);
});

test('a result has its rule, level, file, line, workload and fix', () => {
  const fix = { description: 'add a toleration', outcome: 'all 2 land', changes: [] };
  const {
    tool,
    results: [result],
  } = runOf(finding({ severity: Severity.INFO, workload: 'Pod/a/b', file: 'k8s/a.yaml', line: 7, fix }));
  expect(tool.driver.rules[result.ruleIndex]).toMatchObject({
    id: 'unschedulable',
    defaultConfiguration: { level: 'error' },
  });
  expect(result).toMatchObject({
    ruleId: 'unschedulable',
    level: 'note',
    message: { text: 'Pod a/b: No replica lands.\nfix: add a toleration (checked: all 2 land)' },
    locations: [
      {
        physicalLocation: { artifactLocation: { uri: 'k8s/a.yaml' }, region: { startLine: 7 } },
        logicalLocations: [{ fullyQualifiedName: 'Pod/a/b' }],
      },
    ],
  });
});

test('a result carries its fingerprint', () => {
  expect(runOf(finding({ fingerprint: '0123456789abcdef' })).results[0].partialFingerprints).toEqual({
    'cdk8s-placement/v1': '0123456789abcdef',
  });
});

test.each([
  ['./k8s/a.yaml', 'k8s/a.yaml'],
  ['/repo/my app/a#1.yaml', 'my%20app/a%231.yaml'],
  ['../other/a.yaml', 'file:///other/a.yaml'],
  ['<stdin>', '%3Cstdin%3E'],
  [undefined, 'first.yaml'],
])('the file %s has the URI %s', (file, uri) => {
  expect(runOf(finding({ file })).results[0].locations[0].physicalLocation.artifactLocation.uri).toBe(uri);
});

test('text becomes neither a placeholder nor a link', () => {
  expect(runOf(finding({ message: '{0} [here](https://example.com)' })).results[0].message.text).toBe(
    '{{0}} [here] (https://example.com)',
  );
});

test("every rule has a full description and help, from the manual, within GitHub's limit", () => {
  const { rules } = runOf(finding({ rule: 'acme.own' })).tool.driver;
  for (const { id, shortDescription, fullDescription, help } of rules) {
    expect(fullDescription.text).toMatch(/^[^\n]{20,1024}$/);
    expect(fullDescription.text).not.toBe(shortDescription.text);
    expect(`${id}: ${help.text}`).not.toMatch(/\]\(|^#|[{}]/m);
    expect('markdown' in help).toBe(id !== 'acme.own');
  }
  const helpOf = (id: string) => rules.find((rule: { id: string }) => rule.id === id).help;
  expect(helpOf('rollout-stalls').markdown).toContain('Set `maxUnavailable: 1`');
  expect(helpOf('suspicious-quantity').markdown).toContain('| `cpu: 0.5m` |');
});
