import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAws } from '../../scripts/machine-sources/aws';
import { parseAzure } from '../../scripts/machine-sources/azure';
import { parseGcp } from '../../scripts/machine-sources/gcp';
import { parseAwsPrices } from '../../scripts/machine-sources/prices';
import { machineTypeNamed } from '../../src/catalog';
import { formatRow } from '../../src/catalog/table-format';
import { folder } from '../input/files/scratch';

const shipped = (...names) => names.map((name) => formatRow(machineTypeNamed(name)));
const refresh = (...args) =>
  spawnSync(process.execPath, ['--import', 'tsx', join(__dirname, '../../scripts/refresh-machines.ts'), ...args], {
    encoding: 'utf8',
  });
const GCP =
  'NAME;CPUS;SHARED_CPU;MEMORY_GB;DEPRECATED;ZONE\ng2-standard-48;48;False;192.00;;\ne2-small;2;True;2.00;;\nold-1;1;False;1.00;OBSOLETE;\n';

test("Karpenter's reference page gives the shipped row", () => {
  const cells = {
    cpu: 4,
    memory: 16384,
    'gpu-count': 1,
    'gpu-manufacturer': 'nvidia',
    'gpu-name': 't4',
    'gpu-memory': 16384,
    hypervisor: 'nitro',
    'cpu-manufacturer': 'intel',
    'cpu-sustained-clock-speed-mhz': 2500,
    'encryption-in-transit-supported': true,
    'network-bandwidth': 5000,
    'ebs-bandwidth': 3500,
    'local-nvme': 125,
  };
  const labels = Object.entries(cells)
    .map(([key, value]) => ` |karpenter.k8s.aws/instance-${key}|${value}|`)
    .join('\n');
  const page = `## g4dn Family\n### \`g4dn.xlarge\`\n#### Labels\n |--|--|\n${labels}\n |kubernetes.io/arch|amd64|\n#### Resources\n |cpu|3920m|\n |pods|29|\n |vpc.amazonaws.com/pod-eni|39|\n`;
  expect(parseAws(page).map(formatRow)).toEqual(shipped('g4dn.xlarge'));
});

test("Compute Engine's list gives the shipped rows, less what is withdrawn", () => {
  expect(parseGcp(GCP).map(formatRow)).toEqual(shipped('g2-standard-48', 'e2-small'));
});

test("Azure's map gives the shipped rows, with the CPUs that a constrained size has", () => {
  const entry = (name, cpus, memory, gpus) =>
    `\t"${name}": {\n\t\tVCPU:         ${cpus},\n\t\tMemoryMb:     ${memory},\n\t\tGPU:          ${gpus},\n\t},\n`;
  expect(
    parseAzure(entry('Standard_E8-2s_v5', 8, 65536, 0) + entry('Standard_NC24ads_A100_v4', 24, 225280, 1)).map(
      formatRow,
    ),
  ).toEqual(shipped('Standard_E8-2s_v5', 'Standard_NC24ads_A100_v4'));
});

test('the script writes a table from a checkout, with its source credited', () => {
  const out = folder();
  expect(refresh('--gcp', folder({ 'tools/machinetypes.csv': GCP }), '--out', out).status).toBe(0);
  expect(readFileSync(join(out, 'gcp.ts'), 'utf8')).toMatch(
    /github\.com\/Cyclenerd.*\n.*\ne2-small 2 2048 shared\ng2-standard-48 /,
  );
});

test('the script writes nothing if one source is not what it should be', () => {
  const [out, sources] = [folder(), folder({ 'gcp.csv': GCP, 'other.md': '# Other' })];
  const { status, stderr } = refresh(
    '--gcp',
    join(sources, 'gcp.csv'),
    '--aws',
    join(sources, 'other.md'),
    '--out',
    out,
  );
  expect([status, readdirSync(out)]).toEqual([2, []]);
  expect(stderr).toContain('other.md lists no machines');
});

test("Karpenter's price map gives one region's prices, with their date", () => {
  const source = `// generated at 2026-01-02T03:04:05Z for us-east-1
var Prices = map[string]map[string]float64{
\t"us-east-1": {\n\t\t"a1.large": 0.051000, "m5.large": 0.096000,\n\t},
\t"eu-west-1": {\n\t\t"a1.large": 9.000000,\n\t},
}`;
  const prices = Object.entries({ 'a1.large': 0.051, 'm5.large': 0.096 });
  expect(parseAwsPrices(source)).toEqual({ region: 'us-east-1', date: '2026-01-02', prices });
});

test('a machine that the reference region lacks is left out of the price table', () => {
  const instance = {
    'e2-small': { cost: { 'us-central1': { hour: 0.016752855 } } },
    'z9-huge': { cost: { 'asia-east1': { hour: 3 } } },
  };
  const [out, checkout] = [
    folder(),
    folder({ 'pricing.yml': JSON.stringify({ about: { timestamp: 86400 }, compute: { instance } }) }),
  ];
  expect(refresh('--gcp-prices', checkout, '--out', out).status).toBe(0);
  expect(readFileSync(join(out, 'gcp-prices.ts'), 'utf8')).toMatch(/DATE = '1970-01-02';\n.*\ne2-small 0.01675\n`/);
});
