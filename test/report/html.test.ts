import { Page } from 'playwright-core';
import { describeInChromium, overflowing, textOf } from './browser';
import { reportSaying } from './builders';
import { CheckOptions } from '../../src/api/options';
import { runCheck } from '../../src/engine/run';
import { runSize } from '../../src/engine/size';
import { formatCheck } from '../../src/report/formats';
import { formatHtml } from '../../src/report/html';
import { formatSizeHtml } from '../../src/report/html/size';
import { clusterOf, daemonSet, deployment, job, node, object, recreated, statefulSet, ZONE } from '../support/objects';

const ZONES = ['a', 'b', 'c'];
const BATCH = { key: 'dedicated', operator: 'Equal', value: 'batch', effect: 'NoSchedule' };
const ON_BATCH = { tolerations: [BATCH], nodeSelector: { 'node-pool': 'batch' } };
const TWO_POOLS = clusterOf(
  ZONES,
  { name: 'general', minNodes: 3 },
  { name: 'batch', minNodes: 2, taints: ['dedicated=batch:NoSchedule'] },
);
/** Either fits an empty cluster, and `late` does not fit beside `first`. */
const CROWDED = [
  TWO_POOLS,
  recreated('first', { replicas: 3, cpu: '3870m', priorityClassName: 'system-cluster-critical' }),
  recreated('late', { cpu: '300m' }),
];

function pageOf(objects: unknown[], options: CheckOptions = {}): string {
  const origins = objects.map((_, at) => ({ file: 'deploy/shared/app.yaml', line: at + 1 }));
  const check = formatCheck((look) => runCheck(objects, { origins, ...options }, { look }), ['html'], {
    root: '/',
    defaultFile: '',
    clusterName: () => 'test',
  });
  return check.texts[0];
}

const spread = (app: string) => [
  { maxSkew: 1, topologyKey: ZONE, whenUnsatisfiable: 'DoNotSchedule', labelSelector: { matchLabels: { app } } },
];

/** Workload `w<n>` may use pool `p<n mod pools>` alone. */
function fleet(size: number, pools: number) {
  const names = Array.from({ length: pools }, (_, at) => `p${String(at).padStart(3, '0')}`);
  return [
    clusterOf(['a'], ...names.map((name) => ({ name, minNodes: 1 }))),
    ...Array.from({ length: size }, (_, at) =>
      recreated(`w${at}`, { nodeSelector: { 'node-pool': names[at % pools] } }),
    ),
  ];
}

const rowOf = (name: string) => `#grid tbody tr[data-names*="/${name} "]`;
const shownRows = (page: Page) => page.locator('#grid tbody tr:visible th').allInnerTexts();
const colourOf = (page: Page, selector: string) =>
  page.locator(selector).evaluate((element: any) => element.ownerDocument.defaultView.getComputedStyle(element).color);

async function cellOf(page: Page, name: string, pool: string): Promise<string> {
  const column = (await page.locator('#grid .pool').allInnerTexts()).indexOf(pool);
  return `${rowOf(name)} button >> nth=${column}`;
}

async function labelOf(page: Page, name: string, pool: string): Promise<string> {
  return textOf(page, await cellOf(page, name, pool));
}

async function dialogOf(page: Page, name: string, pool: string): Promise<string> {
  await page.click(await cellOf(page, name, pool));
  const text = await textOf(page, 'dialog');
  await page.keyboard.press('Escape');
  return text;
}

test('a grid too large for a browser keeps every row, and the cells of the workloads in trouble', () => {
  const page = pageOf([...fleet(101, 300), recreated('zebra', { cpu: '100' })]);
  const rows = page.split('<tr id=').slice(1);
  expect(rows).toHaveLength(102);
  expect(rows[0]).toMatch(/zebra.*✕ no room/s);
  expect(rows.filter((row) => row.includes('The grid is too large for its cells'))).toHaveLength(2);
});

test('no cell or row is opened inside another', () => {
  const page = pageOf(CROWDED, { scenario: { loseZone: 'a' } });
  expect(page).not.toMatch(/<t[dh][ >\n](?:(?!<\/t[dh]\s*>).)*<t[dh][ >\n]/s);
  expect(page).not.toMatch(/<tr[ >\n](?:(?!<\/tr>).)*<tr[ >\n]/s);
});

describeInChromium('the HTML report', (open) => {
  test('says that there is no room where the other workloads leave none', async () => {
    const page = await open(pageOf(CROWDED));
    expect(await labelOf(page, 'late', 'general')).toBe('✕ no room');
    expect(await labelOf(page, 'late', 'batch')).toBe('✕ taint');
    expect(await labelOf(page, 'first', 'general')).toBe('✓ 3 pods');
    const why = await dialogOf(page, 'late', 'general');
    expect(why).toContain('FAIL NodeResourcesFit needs 0.3 CPU, 0.13 free on each');
    expect(why).not.toMatch(/\bfits\b/);
  });

  test('says what stops the pods that are left: room, a quota, or the rest of their Job', async () => {
    const quota = object('v1', 'ResourceQuota', 'few', { namespace: 'tight', spec: { hard: { pods: '1' } } });
    const page = await open(
      pageOf([
        TWO_POOLS,
        quota,
        recreated('wide', { replicas: 4, cpu: '3' }),
        recreated('capped', { replicas: 2, namespace: 'tight' }),
        job('crunch', { cpu: '3', ...ON_BATCH, spec: { parallelism: 5 } }),
      ]),
    );
    expect(await labelOf(page, 'wide', 'general')).toBe('3 pods ✕ no room');
    expect(await labelOf(page, 'capped', 'general')).toBe('1 pod ✕ quota');
    expect(await labelOf(page, 'crunch', 'batch')).toBe('2 pods ✕ no room');
  });

  test('links a finding and its row both ways, through a filter and a folded list', async () => {
    const broken = [1, 2, 3, 4, 5, 6].map((at) => recreated(`big${at}`, { cpu: `${at}0` }));
    const page = await open(pageOf([...CROWDED, ...broken]));
    await page.click(`${rowOf('late')} .mark`);
    expect(await textOf(page, '.card:target')).toContain('error unschedulable Deployment/default/late');
    await page.fill('#filter', 'big');
    await page.click('.card:target h3 a');
    expect(await textOf(page, 'tr:target:visible th')).toBe('Deployment/default/late');
  });

  test.each([
    'Deployment/default/late',
    'Deployment default/late',
    'deploy/shared/app.yaml:3 (Deployment default/late)',
    'LATE',
  ])("finds a row by a finding's name for it: %s", async (name) => {
    const page = await open(pageOf(CROWDED));
    await page.fill('#filter', name);
    expect(await shownRows(page)).toEqual(['Deployment/default/late']);
    await page.fill('#filter', 'ha');
    expect(await textOf(page, '#matches')).toBe('0 of 2 workloads match.');
  });

  test('has the filter right after Back, from a link and from another page', async () => {
    const page = await open(pageOf(CROWDED));
    const state = async () => [await page.inputValue('#filter'), await shownRows(page)];
    await page.fill('#filter', 'first');
    await page.click('.finding h3 a');
    expect(await state()).toEqual(['', ['Deployment/default/late', 'Deployment/default/first']]);
    await page.goBack();
    expect(await state()).toEqual(['first', ['Deployment/default/first']]);
    await page.goto('about:blank');
    await page.goBack();
    expect(await state()).toEqual(['first', ['Deployment/default/first']]);
  });

  test("marks each row's worst finding, and can show only such rows", async () => {
    const target = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'api' };
    const page = await open(
      pageOf([
        TWO_POOLS,
        deployment('ha', { replicas: 2, annotations: { 'cdk8s-placement/survive.zone': '2' } }),
        deployment('api', { cpu: '2' }),
        object('autoscaling/v2', 'HorizontalPodAutoscaler', 'api', {
          spec: { scaleTargetRef: target, maxReplicas: 50 },
        }),
        deployment('fine'),
      ]),
    );
    expect(await textOf(page, rowOf('ha'))).toContain('✕ outage-not-survived');
    expect(await textOf(page, rowOf('api'))).toMatch(/! autoscale-pending.* 6\/50 /);
    expect(await textOf(page, '#goals')).toContain('2 running through the loss of a zone missed');
    await page.check('#flagged');
    expect(await shownRows(page)).toEqual(['Deployment/default/ha', 'Deployment/default/api']);
  });

  test("colours a stall as its finding's severity", async () => {
    const annotations = { 'cdk8s-placement/severity.rollout-stalls': 'warning' };
    const page = await open(
      pageOf([
        TWO_POOLS,
        deployment('hard', { replicas: 3, cpu: '3' }),
        deployment('soft', { replicas: 2, cpu: '3', annotations, ...ON_BATCH }),
      ]),
    );
    const [error, warning] = [
      await colourOf(page, '.finding.error .rule'),
      await colourOf(page, '.finding.warning .rule'),
    ];
    expect(error).not.toBe(warning);
    expect(await colourOf(page, `${rowOf('hard')} span:text-is("stalls")`)).toBe(error);
    expect(await colourOf(page, `${rowOf('soft')} span:text-is("stalls")`)).toBe(warning);
  });

  describe('under a scenario', () => {
    const OUTAGE = [
      clusterOf(
        ZONES,
        { name: 'general', minNodes: 3 },
        { name: 'edge', minNodes: 1, zones: ['a'], taints: ['edge:NoSchedule'] },
      ),
      deployment('agile', { replicas: 3, cpu: '1' }),
      deployment('web', { replicas: 3, topologySpreadConstraints: spread('web') }),
      statefulSet('db', { replicas: 3, topologySpreadConstraints: spread('db') }),
      daemonSet('logs', { tolerations: [{ operator: 'Exists' }] }),
      deployment('idle', { replicas: 0, tolerations: [{ operator: 'Exists' }] }),
    ];
    const openOutage = () => open(pageOf(OUTAGE, { scenario: { loseZone: 'a' } }));

    test('names it at the top, and says which state each section shows', async () => {
      const page = await openOutage();
      expect(await textOf(page, 'header')).toContain('Scenario: zone a is lost.');
      expect(await page.locator('h2').allInnerTexts()).toEqual([
        'Scenario after the event',
        'Findings after the event',
        'Workloads after the event',
        'Pools before the event',
      ]);
      expect(await textOf(page, '#pools')).not.toContain('unreachable');
    });

    test('has the stranded pods first, with totals and pictures', async () => {
      const page = await openOutage();
      expect(await page.locator('.totals li').allInnerTexts()).toEqual([
        '2 stranded: 1 left Pending, 1 lost',
        '1 moved',
        '2 of DaemonSets, down with their nodes',
      ]);
      expect(await textOf(page, '[aria-label=Timeline] tbody')).toMatch(
        /^after 300s \S+web .*\/db .*\/agile .*\/logs /,
      );
      expect(await textOf(page, '.bar-row')).toBe('Deployment/default/web 2 1 2 of 3 running');
      expect(await page.locator('td .square.down').count()).toBe(2);
      expect(await page.locator('td .square.up').count()).toBe(2);
    });

    test('shows how far a workload falls while a pool is replaced, and the nodes that come and go', async () => {
      const page = await open(pageOf([TWO_POOLS, deployment('lone')], { scenario: { replacePool: 'general' } }));
      expect(await textOf(page, 'header')).toContain('The replacement finishes');
      expect(await textOf(page, '.bar-row')).toContain('1 of 1 running, 0 at the worst');
      expect([await page.locator('td .removed').count(), await page.locator('td .added').count()]).toEqual([3, 3]);
    });

    test('lets no pod fit a dead node, and blames no filter for a pod that is not replaced', async () => {
      const page = await openOutage();
      expect(await labelOf(page, 'idle', 'edge')).toBe('✕ node down');
      expect(await dialogOf(page, 'idle', 'general')).toMatch(/would fit on general-[23]/);
      expect(await labelOf(page, 'agile', 'edge')).toBe('✕ taint');
      expect(await labelOf(page, 'web', 'general')).toBe('2 pods ✕ spread');
      expect(await labelOf(page, 'db', 'general')).toBe('2 pods not all');
    });
  });

  test('tells the unlike nodes of a dump apart', async () => {
    const inGroup = (name: string) => ({ 'eks.amazonaws.com/nodegroup': name });
    const page = await open(
      pageOf([
        node('g1', { labels: inGroup('general'), unschedulable: true }),
        node('g2', { labels: inGroup('general') }),
        node('b1', { labels: inGroup('batch'), taints: ['dedicated=batch:NoSchedule'] }),
        node('b2', { labels: inGroup('batch') }),
        node('b3', { labels: inGroup('batch'), taints: ['dedicated=batch:NoSchedule'] }),
        deployment('huge', { cpu: '8' }),
        deployment('etl', { tolerations: [BATCH], nodeSelector: inGroup('batch') }),
      ]),
    );
    expect(await labelOf(page, 'huge', 'general')).toBe('✕ no room');
    expect(await labelOf(page, 'etl', 'general')).toBe('✕ selector');
    expect(await dialogOf(page, 'huge', 'general')).toMatch(/g2 FAIL NodeResourcesFit.*g1 FAIL NodeUnschedulable/);
    expect(await textOf(page, '#pools')).toMatch(
      /Taints: dedicated=batch:NoSchedule on 2 of 3 nodes.*Cordoned: 1 of 2 nodes/,
    );
  });

  test('cuts nothing off at 390 px', async () => {
    const long = 'a-name-that-goes-on'.replaceAll('-', '').repeat(4);
    const page = await open(
      pageOf([...CROWDED, recreated(long, { nodeSelector: { [long]: long } })], {
        scenario: { loseNode: 'general-1' },
      }),
    );
    await page.setViewportSize({ width: 390, height: 800 });
    expect(await textOf(page, '#findings')).toContain('0.13 free');
    expect(await overflowing(page)).toEqual([]);
    await page.click(await cellOf(page, long, 'general'));
    expect(await overflowing(page)).toEqual([]);
  });

  test('says of a cluster file alone that nothing was checked', async () => {
    const page = await open(pageOf([TWO_POOLS]));
    expect(await textOf(page, 'header')).toMatch(/^Placement report for test .*No workloads were checked/);
    expect(await textOf(page, 'body')).not.toContain('No errors');
    expect(await page.locator('#verdict.good').count()).toBe(0);
  });

  test('lists who may land on a pool and through which toleration, and says what its figures are', async () => {
    const page = await open(
      pageOf([
        TWO_POOLS,
        deployment('etl', { cpu: '1', ...ON_BATCH }),
        daemonSet('logs', { tolerations: [{ operator: 'Exists' }] }),
        deployment('web'),
      ]),
    );
    const batch = await textOf(page, '.pool-card');
    expect(batch).toContain('through: { operator: Exists } DaemonSet/default/logs');
    expect(batch).toContain(
      'through: { key: dedicated, operator: Equal, value: batch, effect: NoSchedule } Deployment/default/etl',
    );
    expect(batch).not.toContain('default/web');
    expect(batch).toMatch(/Requested \/ allocatable.* 1 \/ 4/);
  });

  test("shows a pool's own labels first, and the last of a cloud's many on a click", async () => {
    const ofCloud = Object.fromEntries([1, 2, 3, 4, 5, 6].map((at) => [`cloud.example/l${at}`, 'x']));
    const page = await open(pageOf([node('n1', { labels: { ...ofCloud, role: 'db' } })]));
    expect(await textOf(page, '.pool-card')).toContain('Labels: role=db');
    expect(await textOf(page, '.pool-card')).not.toContain('cloud.example/l6');
    await page.getByText('4 more').click();
    expect(await textOf(page, '.pool-card')).toContain('cloud.example/l6=x');
  });

  test('shows the line breaks of a reason', async () => {
    const annotations = {
      'cdk8s-placement/acknowledge.unschedulable': 'Waits for hardware.\nAsk the platform team.\n',
    };
    const page = await open(pageOf([TWO_POOLS, recreated('big', { cpu: '9', annotations })]));
    await page.click(`${rowOf('big')} .mark`);
    expect(await page.locator('.card:target').innerText()).toMatch(/Waits for hardware.\nAsk the platform team.$/);
  });

  test('folds findings with one cause into one card with a list', async () => {
    const apps = Array.from({ length: 40 }, (_, at) => deployment(`app${at}`));
    const page = await open(pageOf([node('x86'), node('arm', { labels: { 'kubernetes.io/arch': 'arm64' } }), ...apps]));
    expect(await page.locator('.finding').count()).toBe(1);
    expect(await textOf(page, '.finding h3')).toBe('warning mixed-platform 40 workloads');
    expect(await page.locator('.finding a').count()).toBe(40);
    expect(await page.locator('#grid .mark[href="#finding-1"]').count()).toBe(40);
  });

  test('draws a sizing, with what is over the bounds of today', async () => {
    const objects = [TWO_POOLS, deployment('web', { replicas: 3, cpu: '3' })];
    const page = await open(formatSizeHtml(runSize(objects), '<b>test'));
    expect(await textOf(page, 'header')).toMatch(/^Pool sizes for <b>test .*Everything fits on 3 nodes at rest/);
    const general = '.card:has-text("general")';
    expect(await textOf(page, general)).toContain('Today 3 At rest 3 Through an update or Job 4 1 over');
    expect(await page.locator(`${general} .column[title$=": 75%"]`).count()).toBe(3);
    await page.setViewportSize({ width: 390, height: 800 });
    expect(await overflowing(page)).toEqual([]);
  });

  test('works by keyboard, and the grid is one stop for Tab', async () => {
    const page = await open(pageOf([...fleet(3, 4), recreated('big', { cpu: '9' })]));
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await page.focus('#flagged');
    await press('Tab', 'ArrowUp', 'ArrowDown', 'ArrowRight', 'Enter');
    expect(await textOf(page, '#why-title')).toBe('Deployment/default/w0 on p001');
    await press('Escape', 'End', 'PageDown', 'Space');
    expect(await textOf(page, '#why-title')).toBe('Deployment/default/w2 on p003');
    await press('Escape', 'Shift+Tab');
    expect(await page.evaluate('document.activeElement.id')).toBe('flagged');
    await press('Tab', 'PageUp', 'Home', 'Enter');
    expect(await textOf(page, '.card:target')).toContain('Deployment/default/big');
  });

  test('filters 1,000 workloads, and the keys skip hidden rows', async () => {
    const page = await open(pageOf(fleet(1000, 10)));
    expect(await page.locator('#grid button').count()).toBe(10_000);
    await page.fill('#filter', 'W99');
    expect(await textOf(page, '#matches')).toBe('11 of 1000 workloads match.');
    for (const key of ['Tab', 'Tab', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    expect(await textOf(page, '#why-title')).toBe('Deployment/default/w990 on p000');
  });

  test.each([
    ['light', 'rgb(255, 255, 255)'],
    ['dark', 'rgb(15, 19, 24)'],
  ] as const)('follows a %s colour scheme', async (colorScheme, background) => {
    const page = await open(pageOf([TWO_POOLS]));
    await page.emulateMedia({ colorScheme });
    expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe(background);
  });

  test("keeps users' text as text", async () => {
    const text = '</script><!--"\'><img src=x onerror=console.log(1)>&amp;';
    const report = reportSaying(text);
    const [{ id }] = report.workloads;
    const verdicts = [{ nodes: [text], obstacle: text, filters: [{ filter: text, passed: false, reason: text }] }];
    const page = await open(
      formatHtml(
        report,
        {
          cells: new Map([[id, [{ nodes: [text], isShort: true, verdicts }]]]),
          tenants: new Map([[text, [{ workload: id, tolerations: [{ key: text }] }]]]),
          daemons: new Set(),
          nodeFates: [{ name: text, pool: text, zone: text, fate: 'down' }],
        },
        text,
      ),
    );
    await page.click('#grid button');
    expect(await page.locator('img').count()).toBe(0);
    for (const part of ['h1', '#scenario', '#findings', '#grid', '#why-text', '#goals', '#pools']) {
      expect(await textOf(page, part)).toContain(text);
    }
  });
});
