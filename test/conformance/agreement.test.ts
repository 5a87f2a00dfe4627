import { weigh } from './agreement';
import { compare, reasonsIn } from './differences';
import { PlacementReport } from '../../src/api/report';

/** Workloads that each want two pods, by how many of them land. */
type Landed = Record<string, number>;

function verdictOn(runs: Landed[], predicted: Landed, rules: Record<string, string>) {
  const findings = Object.entries(rules).map(([workload, rule]) => ({
    workload,
    rule,
    severity: rule === 'order-dependent' ? 'warning' : 'error',
  }));
  const report = {
    ok: findings.every(({ severity }) => severity !== 'error'),
    findings,
    workloads: Object.entries(predicted).map(([id, placed]) => ({ id, placed, replicas: 2, rejected: false })),
  } as PlacementReport;
  const comparisons = runs.flatMap((landed) => {
    const workloads = Object.fromEntries(
      Object.entries(landed).map(([id, count]) => [id, { replicas: 2, nodes: Array(count).fill('n0') }]),
    );
    return compare({ objects: [] }, { workloads }, report, report);
  });
  return weigh(comparisons, Object.values(rules).includes('order-dependent')).verdict;
}

test.each<[string, Landed[], Landed, Record<string, string>, string]>([
  ['a pass where all land', [{ a: 2 }], { a: 2 }, {}, 'agrees'],
  ['an error where one is Pending', [{ a: 1 }], { a: 1 }, { a: 'replicas-pending' }, 'agrees'],
  ['an error of the wrong rule', [{ a: 1 }], { a: 1 }, { a: 'rollout-stalls' }, 'disagrees'],
  ['a warning where one is Pending', [{ a: 1 }], { a: 2 }, { a: 'order-dependent' }, 'order-dependent'],
  [
    'a false error, though only one run shows it',
    [{ a: 1 }, { a: 2 }],
    { a: 1 },
    { a: 'replicas-pending' },
    'disagrees',
  ],
  [
    'a false error beside a warning',
    [{ a: 2, b: 2 }],
    { a: 1, b: 2 },
    { a: 'replicas-pending', b: 'order-dependent' },
    'disagrees',
  ],
  ['a clean pass, though only one run fails', [{ a: 2 }, { a: 1 }], { a: 2 }, {}, 'disagrees'],
  ['a count that differs from every run', [{ a: 1 }, { a: 1 }], { a: 0 }, { a: 'unschedulable' }, 'disagrees'],
  ['a count on which the runs differ', [{ a: 1 }, { a: 0 }], { a: 0 }, { a: 'unschedulable' }, 'unstable'],
  ['blame on a workload that always lands', [{ a: 2, b: 1 }], { a: 1, b: 2 }, { a: 'replicas-pending' }, 'disagrees'],
  [
    'blame that follows arrival order',
    [
      { a: 2, b: 1 },
      { a: 1, b: 2 },
    ],
    { a: 1, b: 2 },
    { a: 'replicas-pending' },
    'unstable',
  ],
])('%s', (_, runs, predicted, rules, verdict) => {
  expect(verdictOn(runs, predicted, rules)).toBe(verdict);
});

test('messages are compared by their counts, whichever taints they name', () => {
  expect(
    reasonsIn(
      '0/3 nodes are available: 1 node(s) had untolerated taint {a: b}, 1 Insufficient cpu, 1 node(s) had untolerated taint {c: }.',
    ),
  ).toEqual([
    '0/3',
    '1 Insufficient cpu',
    '1 node(s) had untolerated taint {a: b}',
    '1 node(s) had untolerated taint {c: }',
  ]);
});
