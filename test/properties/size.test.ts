/** `size` against a search of every layout and every assignment, which shares no code with the engine. */

import { seeds } from './seeds';
import { PlacementCheck, SizeReport } from '../../src';
import { Random } from '../conformance/random';
import { apart, clusterOf, daemonSet, HOSTNAME, recreated, spread, ZONE } from '../support/objects';

const RULES = ['none', 'none', 'none', 'apart', 'port', 'zones', 'hosts', 'zone-a'] as const;

interface App {
  name: string;
  replicas: number;
  cpu: number;
  memory: number;
  rule: (typeof RULES)[number];
  pool?: string;
}
interface Host {
  pool: string;
  zone: string;
  cpu: number;
  memory: number;
  slots: number;
}

function generate(seed: number) {
  const random = new Random(`size-${seed}`);
  const zones = random.pick([['a'], ['a', 'b'], ['a', 'b', 'c']]);
  const machine = () => ({ cpu: random.int(10, 14), memory: random.int(10, 14), slots: random.pick([4, 110, 110]) });
  const pools = random.times(1, 2, (at) => ({ name: `p${at}`, machines: random.times(1, 2 - at, machine) }));
  const apps = random.times(2, 4, (at): App => ({
    name: `w${at}`,
    replicas: random.int(1, at < 2 ? 3 : 2),
    cpu: random.int(1, 7),
    memory: random.int(1, 7),
    rule: random.pick(RULES),
    pool: random.maybe(0.4, () => random.pick(pools).name),
  }));
  const daemon = random.pick([0, 0, 1, 2]);
  const objects = [
    clusterOf(
      zones,
      ...pools.map(({ name, machines }) => {
        const minNodes = random.int(0, 6);
        const allocatableOf = ({ cpu, memory, slots }) => ({ cpu: `${cpu}`, memory: `${memory}Gi`, pods: `${slots}` });
        return { name, minNodes, machines: machines.map((each) => ({ labels: {}, allocatable: allocatableOf(each) })) };
      }),
    ),
    ...(daemon > 0 ? [daemonSet('agent', { cpu: `${daemon}` })] : []),
    ...apps.map(({ name, replicas, cpu, memory, rule, pool }, at) =>
      recreated(name, {
        replicas,
        cpu: `${cpu}`,
        memory: `${memory}Gi`,
        nodeSelector: { ...(pool && { 'node-pool': pool }), ...(rule === 'zone-a' && { [ZONE]: 'a' }) },
        affinity: rule === 'apart' ? apart(name) : undefined,
        ports: rule === 'port' ? [{ containerPort: 80 + at, hostPort: 80 }] : undefined,
        topologySpreadConstraints: { zones: [spread(name, ZONE)], hosts: [spread(name, HOSTNAME)] }[rule],
      }),
    ),
  ];
  const kinds = pools.flatMap(({ name, machines }) =>
    machines.flatMap(({ cpu, memory, slots }) =>
      zones.map((zone): Host => ({ pool: name, zone, cpu: cpu - daemon, memory, slots: slots - Math.sign(daemon) })),
    ),
  );
  return { objects: JSON.parse(JSON.stringify(objects)), apps, kinds, zones };
}

const mayUse = (app: App, host: Host) =>
  (app.pool ?? host.pool) === host.pool && (app.rule !== 'zone-a' || host.zone === 'a');

function isLegal(apps: App[], hosts: Host[], pods: App[][], isFinal: boolean): boolean {
  const total = (some: App[], key: 'cpu' | 'memory') => some.reduce((sum, app) => sum + app[key], 0);
  const fits = (host: Host, at: number) =>
    pods[at].every((app) => mayUse(app, host)) &&
    total(pods[at], 'cpu') <= host.cpu &&
    total(pods[at], 'memory') <= host.memory &&
    pods[at].length <= host.slots &&
    pods[at].filter(({ rule }) => rule === 'port').length <= 1 &&
    pods[at].every((app, index) => app.rule !== 'apart' || pods[at].indexOf(app) === index);
  const isEven = (app: App) => {
    const counts = new Map<unknown, number>();
    hosts.forEach((host, at) => {
      const domain = app.rule === 'zones' ? host.zone : at;
      if (mayUse(app, host)) {
        counts.set(domain, (counts.get(domain) ?? 0) + pods[at].filter((each) => each === app).length);
      }
    });
    return Math.max(...counts.values()) - Math.min(...counts.values()) <= 1;
  };
  return (
    hosts.every(fits) && (!isFinal || apps.filter(({ rule }) => rule === 'zones' || rule === 'hosts').every(isEven))
  );
}

function holds(apps: App[], hosts: Host[]): boolean {
  const all = apps.flatMap((app) => Array<App>(app.replicas).fill(app));
  const pods = hosts.map((): App[] => []);
  const place = (next: number, from: number): boolean =>
    isLegal(apps, hosts, pods, next === all.length) &&
    (next === all.length ||
      hosts.some((_, at) => {
        if (at < from) return false;
        pods[at].push(all[next]);
        const isPlaced = place(next + 1, all[next + 1] === all[next] ? at : 0);
        pods[at].pop();
        return isPlaced;
      }));
  return place(0, 0);
}

/** A pool that pods spread over may not leave a zone empty while it has two nodes in another. */
function shunsAZone(apps: App[], hosts: Host[], zones: string[]): boolean {
  return hosts.some((host) => {
    const counts = zones.map((zone) => hosts.filter((each) => each.pool === host.pool && each.zone === zone).length);
    const isSpreadOver = apps.some((app) => app.rule === 'zones' && app.replicas > 1 && mayUse(app, host));
    return isSpreadOver && Math.min(...counts) === 0 && Math.max(...counts) > 1;
  });
}

function* layouts(kinds: Host[], size: number): Generator<Host[]> {
  if (size === 0) return yield [];
  for (const [at, kind] of kinds.entries()) {
    for (const rest of layouts(kinds.slice(at), size - 1)) yield [kind, ...rest];
  }
}

function fewest({ apps, kinds, zones }: ReturnType<typeof generate>): number {
  for (let size = 1; ; size++) {
    for (const hosts of layouts(kinds, size)) if (!shunsAZone(apps, hosts, zones) && holds(apps, hosts)) return size;
  }
}

function isWitnessed({ pools, witness }: SizeReport, apps: App[]): boolean {
  const nodes = pools.flatMap(({ name, nodes: own }) => own.map((node) => ({ ...node, pool: name })));
  const hosts = nodes.map(({ pool, zone, allocatable: { cpu, memory, pods } }) => ({
    pool,
    zone: zone!,
    cpu: cpu / 1000,
    memory: memory / 2 ** 30,
    slots: pods,
  }));
  const pods = nodes.map(({ name }) =>
    witness.filter(({ node }) => node === name).map(({ workload }) => apps.find((app) => workload.endsWith(app.name))!),
  );
  return (
    isLegal(apps, hosts, pods, true) &&
    apps.every((app) => pods.flat().filter((each) => each === app).length === app.replicas)
  );
}

test('on tiny clusters, the size at rest is the fewest that there is, and its witness holds', () => {
  const faults = seeds(50).map((seed) => {
    const input = generate(seed);
    const report = PlacementCheck.size(input.objects);
    const found = report.pools.reduce((sum, { nodesAtRest }) => sum + nodesAtRest, 0);
    const least = fewest(input);
    return report.ok && found === least && isWitnessed(report, input.apps)
      ? []
      : [{ seed, found, least, problems: report.problems }];
  });
  expect(faults.flat()).toEqual([]);
});
