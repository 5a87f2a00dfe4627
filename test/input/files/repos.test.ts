import { join, relative } from 'node:path';
import { folder } from './scratch';
import { readObjects } from '../../../src/input/files';
import { describeUnrendered } from '../../../src/input/files/unrendered';

const configMap = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\n`;
const deployment = (spec: string) => `apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }\nspec: ${spec}\n`;
const PATCH = deployment('{ replicas: 3 }');
const TEMPLATE = `{{- if .Values.on }}\n${configMap('templated')}{{- end }}\n`;
const CHART = { 'chart/Chart.yaml': 'apiVersion: v2\nname: c\nversion: 1.0.0\n', 'chart/templates/a.yaml': TEMPLATE };

/** The files that are read of a repo that also has `plain.yaml`, and what besides kustomizations is left to which tool. */
function reading(files: Record<string, string>, ...named: string[]) {
  const root = folder({ 'plain.yaml': configMap('plain'), ...files });
  const { origins, unrendered } = readObjects([root, ...named.map((name) => join(root, name))]);
  return {
    read: origins.map(({ file }) => relative(root, file)).filter((file) => file !== 'plain.yaml'),
    left: unrendered
      .filter(({ path }) => !/kustomization/i.test(path))
      .map(({ path, tool, input }) => `${relative(root, path)}: ${tool} ${relative(root, input)}`),
  };
}

describe('a Helm chart', () => {
  test('is skipped whole', () => {
    const files = { ...CHART, 'chart/crds/a.yaml': configMap('a'), 'chart/charts/b/Chart.yaml': 'version: 1' };
    expect(reading(files)).toEqual({ read: [], left: ['chart: helm chart'] });
  });

  test('that is all of the input is an error, with the command', () => {
    const root = folder(CHART);
    expect(() => readObjects([root])).toThrow(`helm template ${root}/chart | cdk8s-placement check - CLUSTER_FILE`);
  });

  test('does not hide a file that is named', () => {
    expect(() => reading(CHART, 'chart/templates/a.yaml')).toThrow(/a\.yaml:\d: this is a template/);
  });
});

describe('Kustomize', () => {
  test.each([
    'patches: [{ path: p.yaml, target: { kind: Deployment } }]',
    'patches: [p.yaml]',
    'patchesStrategicMerge: [./p.yaml, "kind: Inline"]',
    'patchesJson6902: [{ path: p.yaml }]',
    'configMapGenerator: [{ name: a, files: [key=p.yaml] }]',
    'patches:\n#- path: p.yaml',
  ])('the file in %j is left to it', (kustomization) => {
    const files = { 'prod/kustomization.yaml': kustomization, 'prod/p.yaml': PATCH, 'prod/other.yaml': configMap('a') };
    expect(reading(files)).toEqual({ read: ['prod/other.yaml'], left: ['prod/p.yaml: kustomize prod'] });
  });

  test("a component's patch is rendered by the overlay that uses it", () => {
    const files = {
      'ha/Kustomization': 'kind: Component\ntransformers: [t.yaml]',
      'ha/t.yaml': 'apiVersion: builtin\nkind: PatchTransformer\npath: ../p.yaml',
      'p.yaml': PATCH,
      'prod/kustomization.yml': 'components: [../ha, ../prod]',
    };
    expect(reading(files)).toEqual({ read: [], left: ['ha/t.yaml: kustomize prod', 'p.yaml: kustomize prod'] });
  });

  test('a patch is read if it is named, or is a resource too', () => {
    const files = { 'a/kustomization.yaml': 'patches: [{ path: p.yaml }]', 'a/p.yaml': configMap('p') };
    expect(reading(files, 'a/p.yaml').read).toEqual(['a/p.yaml']);
    expect(reading({ ...files, 'kustomization.yaml': 'resources: [a/p.yaml]' }).read).toEqual(['a/p.yaml']);
  });

  test.each([
    ['commonLabels: { app: web }', deployment('{ template: {} }')],
    ['labels: [{ pairs: { app: web }, includeSelectors: true }]', deployment('{ selector: { matchLabels: {} } }')],
    ['namespace: shop', 'apiVersion: v1\nkind: Namespace\nmetadata: { name: _ }'],
    ['patches: [{ patch: inline }]', deployment('{ template: { spec: { containers: [{ name: web }] } } }')],
  ])('a resource with a gap is skipped only if %j fills it', (filling, resource) => {
    const base = { 'base/kustomization.yaml': 'resources: [r.yaml]', 'base/r.yaml': resource };
    expect(reading(base).read).toEqual(['base/r.yaml']);
    expect(reading({ ...base, 'prod/kustomization.yaml': `resources: [../base]\n${filling}` })).toEqual({
      read: [],
      left: ['base/r.yaml: kustomize prod'],
    });
  });

  test('an overlay with no patch file is still named, as what to render', () => {
    const root = folder({
      'base/a.yaml': configMap('a'),
      'base/kustomization.yaml': 'resources: [a.yaml]',
      'prod/Kustomization.YAML': 'resources: [../base]\nreplicas: [{ name: web, count: 9 }]',
    });
    expect(describeUnrendered(readObjects([root]).unrendered).slice(1)).toEqual([
      `  kubectl kustomize ${root}/prod | cdk8s-placement check - CLUSTER_FILE`,
    ]);
  });

  test('a kustomization that is a template is skipped, and a broken one is refused', () => {
    expect(reading({ 'kustomization.yaml': 'kind: Kustomization\nnamespace: {{ team }}' }).read).toEqual([]);
    expect(() => reading({ 'kustomization.yaml': 'kind: Kustomization\nresources: [' })).toThrow('not valid YAML');
  });

  test('a broken resource is refused', () => {
    const files = { 'kustomization.yaml': 'resources: [r.yaml]', 'r.yaml': 'apiVersion: v1\nkind: [Pod' };
    expect(() => reading(files)).toThrow(/r\.yaml:2: this is not valid YAML/);
  });
});

test.each([TEMPLATE, 'apiVersion: v1\nkind: Pod\nspec:\n  {% for a in b %}\n  - a\n'])(
  'a template outside a chart is skipped: %j',
  (template) => expect(reading({ 't.yaml': template })).toEqual({ read: [], left: ['t.yaml: unknown t.yaml'] }),
);

test("a folder's name is one word of its command", () => {
  expect(describeUnrendered([{ path: 'p.yaml', tool: 'kustomize', input: "-it's $here" }])[1]).toBe(
    "  kubectl kustomize './-it'\\''s $here' | cdk8s-placement check - CLUSTER_FILE",
  );
});

describe('a patch that no kustomization names', () => {
  const pod = (metadata: string, container = '{ name: etcd }') =>
    `apiVersion: v1\nkind: Pod\nmetadata: { name: etcd, ${metadata} }\nspec: { containers: [${container}] }\n`;
  const WHOLE = pod('namespace: kube-system', '{ name: etcd, image: etcd }');

  test.each([
    ['kind/kube-controller-manager.yaml', pod('namespace: kube-system')],
    ['patches/etcd0.yaml', pod('')],
    ['etcd+merge.yaml', WHOLE],
    ['corednsdeployment.yaml', PATCH],
    ['drop.yaml', deployment('{ template: { spec: { containers: [{ name: a, $patch: delete }] } } }')],
  ])('%s is skipped, unless it is named', (file, text) => {
    expect(reading({ [file]: text })).toEqual({ read: [], left: [`${file}: patch ${file}`] });
    expect(reading({ [file]: text }, file)).toEqual({ read: [file], left: [] });
  });

  test.each([
    ['patches/etcd.yaml', WHOLE],
    ['apps/etcd.yaml', pod('')],
    ['patches/web.yaml', pod('namespace: kube-system')],
    ['text.yaml', `${configMap('a')}data: { patch: "$patch: delete" }`],
    ['flux.yaml', 'apiVersion: example.com/v1\nkind: Overlay\nspec: { patches: [{ $patch: delete }] }'],
  ])('%s is not taken for one', (file, text) => {
    expect(reading({ [file]: text })).toEqual({ read: [file], left: [] });
  });

  describe('in a file with other documents', () => {
    const DIRECTED = deployment('{ strategy: { $retainKeys: [type], type: Recreate } }');

    test.each([
      ['whole', WHOLE],
      ['whole, and invalid', pod('', '{ name: etcd, image: etcd, imagePullPolicy: Sometimes }')],
    ])('does not hide one that is %s', (_, text) => {
      expect(reading({ 'all.yaml': [text, DIRECTED, PATCH].join('---\n') })).toEqual({
        read: ['all.yaml'],
        left: ['all.yaml:6: patchDocument all.yaml', 'all.yaml:11: patchDocument all.yaml'],
      });
    });

    test('shows those that are not whole to be patches too', () => {
      expect(reading({ 'all.yaml': [PATCH, DIRECTED, pod('')].join('---\n') })).toEqual({
        read: [],
        left: ['all.yaml: patch all.yaml'],
      });
    });
  });

  test('is named in the note', () => {
    expect(describeUnrendered([{ path: 'p.yaml', tool: 'patch', input: 'p.yaml' }])).toEqual([
      'Skipped 1 patch file: p.yaml. Check the object that results from a patch.',
    ]);
  });
});
