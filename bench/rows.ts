import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gpuFleet } from './devices';
import { writeDump } from './dump';
import { fleet, Shape } from './fleet';
import { cli, Measure, node, worker } from './measure';
import { smallShortage, USUAL } from './usual';

/** The time of one process against that of another. */
export interface Row {
  readonly name: string;
  readonly rounds: number;
  readonly mostTimes: number;
  readonly mostMegabytes?: number;
  /** Writes their inputs, so a row that is not asked for costs nothing. */
  prepare(): [measured: Measure, baseline: Measure];
}

export const SCRATCH = mkdtempSync(join(tmpdir(), 'bench-'));
export const NODES = 500;

const GIGABYTE = 1024;
const FAILING_SHAPES = ['karpenter-limit', 'karpenter-goals'];

type UsualShape = keyof typeof USUAL;

function fileOf(name: string, items: object[]): string {
  writeFileSync(join(SCRATCH, `${name}.json`), JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  return join(SCRATCH, `${name}.json`);
}

export const checkOf = (shape: Shape, nodes: number) =>
  worker('check', fileOf(`${shape}-${nodes}`, fleet(shape, nodes)), shape);
const usual = (shape: UsualShape, count: number) => fileOf(`${shape}-${count}`, USUAL[shape](count));
const cliOn = (shape: UsualShape, count: number) =>
  cli(['check', usual(shape, count)], Number(FAILING_SHAPES.includes(shape)));
const cliOnDump = (nodes: number, format: string) =>
  cli(['check', writeDump(join(SCRATCH, `dump-${nodes}.${format}`), nodes)]);

/** Three nodes and a Deployment. */
function cliOnSmallFile(): Measure {
  const objects = fleet('healthy', 30);
  return cli(['check', fileOf('small', [...objects.slice(3, 6), objects[34]])]);
}

function synth(library: string, how: string, charts: number, deployments: number): Row['prepare'] {
  const run = (uses: string) => worker('synth', uses, how, charts, deployments, SCRATCH);
  return () => [run(library), run('nothing')];
}

function row(name: string, rounds: number, mostTimes: number, prepare: Row['prepare'], mostMegabytes?: number): Row {
  return { name, rounds, mostTimes, prepare, mostMegabytes };
}

function tenfold(name: string, size: number, at: (size: number) => Measure): Row {
  return row(`Ten times: ${name}, from ${size}`, 1, 15, () => [at(10 * size), at(size)], GIGABYTE);
}

function diffOfOneWorkload(): Measure {
  const objects = USUAL.pools(1000);
  return cli(['diff', '--before', fileOf('before', objects.slice(0, -1)), '--after', fileOf('after', objects)]);
}

export const ROWS: readonly Row[] = [
  row('Synth of 50 Deployments with a Cluster, against no library', 15, 1.25, synth('cluster', 'app', 5, 10)),
  row('Synth of 1,000 Deployments with a Cluster, against no library', 7, 1.1, synth('cluster', 'app', 50, 20)),
  row('Synth of each of 100 charts with intents, against no library', 3, 2, synth('intents', 'charts', 100, 5)),
  row('Synth of each of 100 charts with a Cluster too, against no library', 3, 5, synth('both', 'charts', 100, 5)),
  row('Matchers: 200 calls on one Cluster, against one', 3, 20, () => [worker('matchers', 200), worker('matchers', 1)]),
  row('CLI on a small file, against node -e 0', 21, 3, () => [cliOnSmallFile(), node(['-e', '0'])]),
  row('CLI on a small shortage, against a small file', 9, 5, () => [
    cli(['check', fileOf('shortage', smallShortage())], 1),
    cliOnSmallFile(),
  ]),
  row('Fleet with a tenth failing, against healthy', 5, 3, () => [
    checkOf('failing', NODES),
    checkOf('healthy', NODES),
  ]),
  ...(['karpenter-limit', 'karpenter-goals', 'priorities-autoscalers'] as const).flatMap((shape) =>
    [300, 1000].map((count) =>
      row(`${shape} ${count}, against karpenter`, 3, 5, () => [cliOn(shape, count), cliOn('karpenter', count)]),
    ),
  ),
  row('explain on pools 1000, against check', 3, 1.5, () => [
    cli(['explain', 'app-0', usual('pools', 1000)]),
    cliOn('pools', 1000),
  ]),
  row(
    'HTML report on pools 1000, against check',
    3,
    3,
    () => [cli(['check', '--format', 'html', usual('pools', 1000)]), cliOn('pools', 1000)],
    400,
  ),
  row('diff on pools 1000, against check', 3, 2.5, () => [diffOfOneWorkload(), cliOn('pools', 1000)]),
  row('size on pools 1000, against check', 3, 5, () => [cli(['size', usual('pools', 1000)]), cliOn('pools', 1000)]),
  row('GPUs of 500 nodes by claim, against nvidia.com/gpu', 3, 3, () => [
    cli(['check', fileOf('claims', gpuFleet('claims', NODES))]),
    cli(['check', fileOf('device-plugin', gpuFleet('device-plugin', NODES))]),
  ]),
  row(
    'Dump of 3,000 nodes as YAML, against JSON',
    1,
    3,
    () => [cliOnDump(3000, 'yaml'), cliOnDump(3000, 'json')],
    GIGABYTE,
  ),
  ...(['healthy', 'failing', 'varied', 'goals'] as const).map((shape) =>
    tenfold(`the ${shape} fleet's nodes`, NODES, (nodes) => checkOf(shape, nodes)),
  ),
  tenfold("a dump's nodes", 300, (nodes) => cliOnDump(nodes, 'json')),
  ...(Object.keys(USUAL) as UsualShape[]).map((shape) => tenfold(shape, 300, (count) => cliOn(shape, count))),
];
