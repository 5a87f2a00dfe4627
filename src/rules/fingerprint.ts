/** Baselines store fingerprints, so what goes into one here can never change. */
import { Judged } from './judgement';
import { CheckOptions } from '../api/options';
import { isCustomRuleId, RuleId } from '../api/rule-ids';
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

/** The fingerprints of one check's findings: hashes of the rule and of what the finding is about. */
export class Fingerprints {
  private readonly byFinding = new Map<Judged, string>();

  constructor(
    judged: readonly Judged[],
    private readonly objects: readonly unknown[],
    private readonly options: CheckOptions,
  ) {
    // A few findings, such as two notes on one object, differ only in their words. They are numbered.
    const seen = new Map<string, number>();
    for (const finding of judged) {
      const identity = this.identityOf(finding);
      tally(seen, identity, 1);
      this.byFinding.set(finding, hash(identity, seen.get(identity)));
    }
  }

  /** For a finding that the check did not make, the fingerprint that it would have. */
  public of(finding: Judged): string {
    return this.byFinding.get(finding) ?? hash(this.identityOf(finding));
  }

  private identityOf({ rule, workload, index, field, cause, aspect = '', underScenario = false }: Judged): string {
    const object = index === undefined ? undefined : this.objects[index];
    const objectId = () => (index === undefined ? '' : objectIdOf(object, this.options.defaultNamespace || 'default'));
    const isOfObject = field !== undefined && ABOUT_ONE_FIELD.has(rule);
    const subject = cause ?? (workload && !isOfObject ? workload.id : objectId());
    const path = field !== undefined && (isOfObject || isCustomRuleId(rule)) ? withoutIndexes(field, object) : [];
    return JSON.stringify([rule, subject, path, aspect, underScenario]);
  }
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

function hash(identity: string, ordinal = 1): string {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- A check with no finding starts faster without it.
  const { createHash } = require('node:crypto') as typeof import('node:crypto');
  return createHash('sha256').update(`${identity} ${ordinal}`).digest('hex').slice(0, 16);
}
