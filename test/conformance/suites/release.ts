import { kindOf } from '../../../src/kube/api-server/kinds';
import { existsIn, Shape } from '../../../src/kube/api-server/shape';
import { GateName, GATES, isGateOn } from '../../../src/kube/releases';
import { Manifest } from '../case';
import { Client } from '../control-plane/client';
import { LiveCluster } from '../observer/live-cluster';

/** Holds the tables of fields and gates, which are typed by hand, against what the API server says of itself. */
export async function checkRelease({ api }: LiveCluster): Promise<string[]> {
  const minor = parseInt((await api.must('GET', '/version')).minor);
  return [...(await fieldFaults(api, minor)), ...gateFaults(await api.must('GET', '/metrics'), minor)];
}

async function fieldFaults(api: Client, minor: number): Promise<string[]> {
  const faults: string[] = [];
  const { paths } = await getJson(api, '/openapi/v3');
  const versions = Object.keys(paths).filter((path) => /^(api|apis\/[^/]+)\/v\d/.test(path));
  if (!versions.includes('api/v1')) return ['the OpenAPI index does not have the core group'];
  for (const path of versions) {
    const { schemas } = (await getJson(api, `/openapi/v3/${path}`)).components;
    faults.push(...differencesFrom(schemas, path.replace(/^apis?\//, ''), minor));
  }
  return faults;
}

/** The server does not always say that a document is JSON. */
async function getJson(api: Client, path: string): Promise<Manifest> {
  const body = await api.must('GET', path);
  return typeof body === 'string' ? JSON.parse(body) : body;
}

/** How the shapes of one API version's kinds differ from its OpenAPI schemas, which are given by name. */
export function differencesFrom(schemas: Manifest, apiVersion: string, minor: number): string[] {
  const faults: string[] = [];
  // A type that many kinds hold is reported once.
  const seen = new Map<Shape['fields'], Set<Manifest>>();

  function compare(shape: Shape, given: Manifest, path: string): void {
    const name = (given.allOf?.[0] ?? given).$ref?.split('/').at(-1);
    const schema = name ? schemas[name] : given;
    if (shape.type === 'opaque') return;
    const type = typeOf(schema, name);
    if (type !== shape.type) faults.push(`${path} is read as ${shape.type}, and is ${type}`);
    else if (shape.item) compare(shape.item, schema.items ?? schema.additionalProperties, `${path}[]`);
    else if (shape.fields && !seen.get(shape.fields)?.has(schema)) compareFields(shape, schema, path);
  }

  function compareFields({ fields, others }: Shape, schema: Manifest, path: string): void {
    seen.set(fields, (seen.get(fields) ?? new Set<Manifest>()).add(schema));
    const theirs: Manifest = schema.properties ?? {};
    const ours = new Map([...fields!].filter(([, field]) => existsIn(field, minor)));
    for (const [name, field] of ours) {
      if (theirs[name]) compare(field, theirs[name], `${path}.${name}`);
      else faults.push(`${path}.${name} is listed, and 1.${minor} does not have it`);
    }
    for (const name of Object.keys(theirs)) {
      const isRefused = others === 'refuse' || fields!.has(name);
      if (isRefused && !ours.has(name)) faults.push(`${path}.${name} is not listed, and 1.${minor} has it`);
    }
  }

  for (const schema of Object.values<Manifest>(schemas)) {
    for (const { group, version, kind } of schema['x-kubernetes-group-version-kind'] ?? []) {
      const isOfVersion = [group, version].filter(Boolean).join('/') === apiVersion;
      const known = isOfVersion ? kindOf({ apiVersion, kind }) : undefined;
      if (known?.apiVersion === apiVersion) compare(known.shape, schema, kind);
      else if (known) faults.push(`${kind} is served as ${apiVersion}, which is refused`);
    }
  }
  return faults;
}

function typeOf({ type, format, additionalProperties }: Manifest, name = ''): Shape['type'] {
  if (name.endsWith('.Quantity')) return 'quantity';
  if (format === 'int-or-string') return 'intOrString';
  if (type === 'object') return additionalProperties ? 'map' : 'struct';
  return type === 'array' ? 'list' : type === 'integer' ? format : type;
}

/** A gate that the API server no longer lists has been on for good. */
export function gateFaults(metrics: string, minor: number): string[] {
  const samples = metrics.matchAll(/^kubernetes_feature_enabled\{name="(\w+)".*\} (\d)$/gm);
  const states = new Map(Array.from(samples, ([, name, value]) => [name, value === '1' ? 'on' : 'off']));
  return (Object.keys(GATES) as GateName[]).flatMap((name) => {
    const { added, lockedFrom = Infinity } = GATES[name];
    const ours = minor < added ? 'absent' : isGateOn(name, { minor, featureGates: {} }) ? 'on' : 'off';
    const real = states.get(name) ?? (minor >= lockedFrom ? 'on' : 'absent');
    return ours === real ? [] : [`the gate ${name} is listed as ${ours}, and is ${real} in 1.${minor}`];
  });
}
