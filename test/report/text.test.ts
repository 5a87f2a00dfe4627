import { candidate, finding, goal, pool, report, reportSaying, workload } from './builders';
import { Severity } from '../../src/api/finding';
import { GoalStatus, RolloutOutcome } from '../../src/api/report';
import { PodFate } from '../../src/api/scenario-report';
import { explainPool, explainWorkload } from '../../src/report/explain';
import { formatJson } from '../../src/report/json';
import { formatSarif } from '../../src/report/sarif';
import { formatSummary } from '../../src/report/summary';
import { formatFindings, formatUnverified } from '../../src/report/text';
import { formatReport } from '../../src/report/whole-text';

describe('a finding', () => {
  test('reads headline, numbers, fix', () => {
    expect(
      formatFindings([
        finding({
          rule: 'replicas-pending',
          workload: 'StatefulSet/default/shop-redis',
          constructPath: 'shop/redis',
          message: '3 of 4 replicas land.',
          pools: [
            { pool: 'redis', size: '3 of at most 3 nodes', reason: 'needs 6 CPU' },
            { pool: 'general', size: '3 nodes', reason: 'not selected' },
          ],
          hints: ['did you mean ssd?'],
          fix: { description: 'set maxNodes: 4 on prod/redis', outcome: 'all 4 land', changes: [] },
        }),
      ]).split('\n'),
    ).toEqual([
      'error replicas-pending  shop/redis (StatefulSet default/shop-redis)',
      '  3 of 4 replicas land.',
      '    pool redis     3 of at most 3 nodes   needs 6 CPU',
      '    pool general   3 nodes                not selected',
      '  hint: did you mean ssd?',
      '  fix: set maxNodes: 4 on prod/redis (checked: all 4 land)',
    ]);
  });

  test.each([
    [{}, 'error unschedulable'],
    [{ workload: 'Pod/a/b' }, 'error unschedulable  Pod a/b'],
    [{ file: 'a.yaml', line: 3 }, 'error unschedulable  a.yaml:3'],
    [{ workload: 'Pod/a/b', file: 'a.yaml' }, 'error unschedulable  a.yaml (Pod a/b)'],
    [
      { workload: 'Pod/a/b', file: 'a.yaml', line: 3, constructPath: 'c/b' },
      'error unschedulable  c/b (Pod a/b, a.yaml:3)',
    ],
  ])('with %j has the headline "%s"', (place, headline) => {
    expect(formatFindings([finding(place)]).split('\n')[0]).toBe(headline);
  });

  test('names its field once', () => {
    expect(formatFindings([finding({ field: 'spec.x' })])).toContain('  field: spec.x');
    expect(formatFindings([finding({ field: 'spec.x', message: 'spec.x: bad' })])).not.toContain('field:');
  });

  test('is coloured only on request', () => {
    expect(formatFindings([finding()], { color: true })).toContain('\x1b[31merror unschedulable\x1b[0m');
    expect(formatFindings([finding()])).not.toContain('\x1b');
  });
});

test('unverified findings are counted in one line, and others are not', () => {
  const unverified = (constructPath: string) => finding({ rule: 'unverified', severity: Severity.INFO, constructPath });
  expect(formatUnverified([finding()])).toBeUndefined();
  expect(formatUnverified([finding(), unverified('a'), unverified('a'), unverified('b')])).toMatch(
    /^[^\n]*3 things could not be verified \(a and b\)[^\n]*$/,
  );
});

describe('the whole report', () => {
  test('gives workloads, pools, goals, the timeline, findings and a verdict', () => {
    const moves = {
      workload: 'Deployment/default/web',
      fate: PodFate.MOVES,
      fromNode: 'n1',
      toNode: 'n2',
      afterSeconds: 300,
    };
    expect(
      formatReport(
        report({
          workloads: [
            workload('api', {
              rollout: RolloutOutcome.COMPLETES,
              autoscale: { placed: 7, maxReplicas: 9 },
              goals: [goal({ status: GoalStatus.BY_LUCK })],
            }),
            workload('web', { placed: 1 }),
          ],
          pools: [pool('general')],
          scenario: {
            description: 'node n1 is drained',
            drainCompletes: false,
            timeline: [
              { ...moves, afterSeconds: 0 },
              moves,
              moves,
              { workload: 'Pod/default/db', fate: PodFate.BLOCKED, fromNode: 'n1', note: 'budget db' },
            ],
          },
          findings: [finding()],
          acknowledged: [finding()],
        }),
      ).split('\n'),
    ).toEqual([
      'WORKLOAD                 PLACED   ROLLOUT     AT PEAK   MAY LAND ON',
      'Deployment/default/web   1/2      -           -         general',
      'Deployment/default/api   2/2      completes   7/9       general',
      '',
      'POOL      SIZE                                    CPU   MEMORY   TAINTS',
      'general   3 nodes at rest, 4 at peak, at most 9   25%   50%      -',
      '',
      'WORKLOAD                 GOAL                                   RESULT         WORST LOSS   KEEP RUNNING   AFTER RESCHEDULING',
      'Deployment/default/api   2 running through the loss of a zone   only by luck   a            2              3',
      '',
      'Scenario: node n1 is drained. The drain does not complete.',
      'EVICTED      WORKLOAD                 PODS   FROM   OUTCOME',
      'at once      Deployment/default/web   1      n1     moves to n2',
      'after 300s   Deployment/default/web   2      n1     moves to n2',
      'no           Pod/default/db           1      n1     eviction blocked: budget db',
      '',
      'error unschedulable',
      '  No replica lands.',
      '',
      '1 error, 1 acknowledged. 3 of 4 pods placed (2 workloads, Kubernetes 1.34).',
    ]);
  });

  test('cuts a long overview short, but not before the workloads in trouble', () => {
    const text = formatReport(
      report({
        workloads: Array.from({ length: 100 }, (_, index) => workload(`w${index}`, { placed: index === 99 ? 0 : 2 })),
      }),
    );
    expect(text).toMatch(/w99 +0\/2/);
    expect(text).toContain('and 60 more');
  });
});

describe('an explanation', () => {
  const toleratedTaints = [{ taint: 'gpu=yes:NoSchedule', toleration: '*=*:*' }];
  const web = workload('web', {
    candidates: [candidate('general'), candidate('gpu', 'does not tolerate gpu=yes:NoSchedule', { nodes: [] })],
  });
  const llm = workload('llm', {
    eligiblePools: ['gpu'],
    candidates: [candidate('gpu', undefined, { toleratedTaints })],
  });
  const whole = report({
    workloads: [llm, web],
    pools: [pool('gpu', { taints: ['gpu=yes:NoSchedule'] })],
    findings: [finding({ workload: llm.id })],
  });

  test('of a workload gives every filter on every pool, and the scores', () => {
    expect(explainWorkload(whole, web).split('\n')).toEqual([
      'Deployment default/web: 2 of 2 replicas placed',
      '  may land on: general',
      '  probably on: general-1',
      '',
      'Its first pod, with only bound Pods and DaemonSets in place:',
      '',
      'pool general (general-1): fits',
      '  pass   TaintToleration',
      '  pass   NodeResourcesFit',
      '  score 375: TaintToleration 300, NodeResourcesFit 75',
      '',
      'pool gpu (a new node): does not fit',
      '  FAIL   TaintToleration    does not tolerate gpu=yes:NoSchedule',
      '  pass   NodeResourcesFit',
    ]);
    expect(explainWorkload(whole, llm)).toContain('error unschedulable');
  });

  test('of a pool says who may land, through which toleration, and what keeps the rest off', () => {
    expect(explainPool(whole, whole.pools[0]).split('\n')).toEqual([
      'pool gpu: 3 nodes at rest, 4 at peak, at most 9',
      '  labels: node-pool=gpu',
      '  taints: gpu=yes:NoSchedule',
      '',
      'May land here',
      '  Deployment/default/llm   tolerates gpu=yes:NoSchedule through { operator: Exists }',
      '',
      'Kept off',
      '  Deployment/default/web   does not tolerate gpu=yes:NoSchedule',
    ]);
  });
});

test('the summary is sorted, and has no hashes, nodes, counts or messages', () => {
  expect(
    formatSummary(
      report({
        workloads: [
          workload('shop-web-c8a1b2c3', {
            rollout: RolloutOutcome.STALLS,
            origin: { constructPath: 'shop/web' },
            goals: [goal({ status: GoalStatus.BY_LUCK })],
          }),
          workload('shop-api-c80f0f0f', { placed: 0, eligiblePools: [] }),
          workload('bad', { rejected: true }),
        ],
        findings: [
          finding({ workload: 'Deployment/default/shop-api-c80f0f0f' }),
          finding({ rule: 'duplicate-object', severity: Severity.WARNING }),
        ],
      }),
    ).split('\n'),
  ).toEqual([
    'Deployment/default/bad: rejected',
    'Deployment/default/shop-api: cannot land on any pool; error unschedulable',
    'shop/web (Deployment): lands on general; rollout stalls; zone survival not met',
    'warning duplicate-object',
  ]);
});

test('a line break in a reason shows as one, indented under its first line', () => {
  const said = finding({ message: 'One.\nTwo.', acknowledgement: 'It is known.\r\n\nfix: none\x1b\n' });
  expect(formatFindings([said]).split('\n').slice(1)).toEqual([
    '  One.',
    '    Two.',
    '  acknowledged: It is known.',
    '  ',
    '                fix: none\\u001b',
  ]);
});

describe("control characters in users' text", () => {
  const text = 'x\x1b[2J\x07\r\nforged\x7f\x9b\u202e\u2028';
  const hostile = reportSaying(text);

  test.each([
    ['the report', formatReport(hostile)],
    ['the count of unverified findings', formatUnverified(hostile.findings)],
    ["a workload's explanation", explainWorkload(hostile, hostile.workloads[0])],
    ["a pool's explanation", explainPool(hostile, hostile.pools[0])],
    ['the summary', formatSummary(hostile)],
    ['JSON', formatJson(hostile)],
    ['SARIF', formatSarif(hostile, { root: '/', defaultFile: text })],
  ])('are spelt out in %s', (_, output) => {
    expect(output).toContain('\\u001b[2J');
    expect(output).not.toMatch(/[^\n -~]|^forged/m);
  });

  test('survive a round trip through JSON', () => {
    expect(JSON.parse(formatJson({ text }))).toEqual({ text });
  });
});
