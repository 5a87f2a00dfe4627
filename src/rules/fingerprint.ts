/** Baselines store fingerprints, so what goes into one here can never change. */
import { Judged } from './judgement';
import { isRuleId, RuleId } from '../api/rule-ids';
import { objectIdOf } from '../input/inventory';
import { tally } from '../kube/collections';
import { parseField, valueAt } from '../kube/objects';

/** The rules that report each field by itself. Any other names only the first field that it finds. */
const ABOUT_ONE_FIELD: ReadonlySet<string> = new Set<RuleId>([
  'field-dropped',
  'invalid-annotation',
  'invalid-spec',
  'unverified',
]);

/** What names an item of a list: a container or volume, a toleration or requirement, a spread or affinity term. */
const ITEM_NAMES = ['name', 'key', 'topologyKey'];

/** A finding that can be recognised in another check. */
export interface Fingerprinted extends Judged {
  /** Its rule and what it is about. A few findings, such as two notes on one object, share one. */
  readonly identity: string;
  /** A hash of the identity, which no other finding of this check has. */
  readonly fingerprint: string;
}

export function withFingerprints(
  judged: readonly Judged[],
  objects: readonly unknown[],
  defaultNamespace: string,
): Fingerprinted[] {
  const seen = new Map<string, number>();
  return judged.map((finding) => {
    const identity = identityOf(finding, objects, defaultNamespace);
    tally(seen, identity, 1);
    return { ...finding, identity, fingerprint: hash(`${identity} ${seen.get(identity)}`) };
  });
}

function identityOf(finding: Judged, objects: readonly unknown[], defaultNamespace: string): string {
  const { rule, workload, index, field, cause, aspect = '', underScenario = false } = finding;
  const object = index === undefined ? undefined : objects[index];
  const objectId = () => (index === undefined ? '' : objectIdOf(object, defaultNamespace));
  const isOfObject = field !== undefined && ABOUT_ONE_FIELD.has(rule);
  const subject = cause ?? (workload && !isOfObject ? workload.id : objectId());
  const path = field !== undefined && (isOfObject || !isRuleId(rule)) ? withoutIndexes(field, object) : [];
  return JSON.stringify([rule, subject, path, aspect, underScenario]);
}

/** A field's path with each item of a list under its name, so that it holds when items are added or moved. */
function withoutIndexes(field: string, object: unknown): string[] {
  const path = parseField(field);
  return path.map((key, at) => {
    if (!/^\d+$/.test(key)) return key;
    const names = ITEM_NAMES.map((name) => valueAt(object, [...path.slice(0, at + 1), name]));
    return names.find((name) => typeof name === 'string') ?? '';
  });
}

function hash(text: string): string {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- A check with no finding starts faster without it.
  const { createHash } = require('node:crypto') as typeof import('node:crypto');
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}
