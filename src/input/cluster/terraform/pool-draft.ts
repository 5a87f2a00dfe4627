import { asName, known, nameFromAddress, Resource, whyHidden } from './resources';
import { Labels, NodeTaint } from '../../../kube/types';
import { PoolDescription, PoolGap } from '../description';
import { Field } from '../field';
import { AMPLE_DISK_GIB } from '../stand-ins';

/** As the AWS and Google APIs spell them. */
const EFFECTS = { NO_SCHEDULE: 'NoSchedule', NO_EXECUTE: 'NoExecute', PREFER_NO_SCHEDULE: 'PreferNoSchedule' };

export type PoolSize = Pick<PoolDescription, 'minNodes' | 'desiredNodes' | 'maxNodes'>;

/** Reads one pool's attributes, and keeps track of those that it has to do without. */
export class PoolDraft {
  private readonly assumptions: string[] = [];
  private readonly gaps = new Set<PoolGap>();

  public get doubts(): Pick<PoolDescription, 'assumptions' | 'undescribed'> {
    return { assumptions: this.assumptions, undescribed: this.gaps.size > 0 ? [...this.gaps].sort() : undefined };
  }

  public assume(assumptions: readonly string[], ...gaps: readonly PoolGap[]): void {
    this.assumptions.push(...assumptions);
    gaps.forEach((gap) => this.gaps.add(gap));
  }

  /** The field, if it is set and can be read. If it is hidden, `assumed` says what stands in for it. */
  public read(field: Field, assumed: string, ...gaps: readonly PoolGap[]): Field | undefined {
    const why = whyHidden(field);
    const attribute = field.path.slice(3).filter((key) => !/^\d+$/.test(key));
    if (why) this.assume([`${attribute.join('.')} ${why}, so ${assumed}`], ...gaps);
    return known(field);
  }

  /** A generated name is the value of a label too, so a pod that selects it cannot be judged. */
  public name(resource: Resource, name: Field, prefix?: Field): string {
    const given = known(name)?.name();
    if (given !== undefined) return given;
    const stem = known(prefix)?.string();
    const standIn = stem ? asName(stem) : nameFromAddress(resource);
    this.assume([`its name ${whyHidden(name) ?? 'is not known until apply'}, so it goes by this one`], 'name');
    return standIn;
  }

  /** Those that are known. */
  public labels(field: Field): Labels {
    this.read(field, 'it may have more labels than are checked', 'labels');
    if (typeof field.value === 'string' && whyHidden(field)) return {};
    const entries = field.entries().filter(([, value]) => known(value));
    return new Field(Object.fromEntries(entries.map(([key, { value }]) => [key, value])), field.path).labels();
  }

  /** Those of its `taint` blocks that are known. */
  public taints(field: Field): NodeTaint[] {
    const assumed = 'it may have more taints than are checked';
    return (this.read(field, assumed)?.items() ?? [])
      .filter((taint) => this.read(taint, assumed))
      .map((taint) => {
        const effect = EFFECTS[taint.at('effect').oneOf(Object.keys(EFFECTS) as (keyof typeof EFFECTS)[])];
        return new Field({ key: taint.at('key').value, value: taint.at('value').value, effect }, taint.path).taint();
      });
  }

  /** Undefined for the platform's default. */
  public diskGiB(field: Field): number | undefined {
    const size = this.read(field, 'its disk is assumed to be large enough')?.count();
    return whyHidden(field) ? AMPLE_DISK_GIB : size || undefined;
  }

  /** For a pool that grows. Its counts are `scale` times smaller than the pool, where they are for each zone. */
  public range(min: Field, desired: Field, max: Field, scale = 1): PoolSize {
    const minNodes = (this.read(min, 'it is taken as 0')?.nodeCount() ?? 0) * scale;
    const most = this.read(max, 'a shortage that growth could cure is a warning')?.count();
    const maxNodes = most === undefined ? undefined : most * scale;
    if (maxNodes !== undefined && maxNodes < minNodes) max.mustBe(`at least the minimum, ${minNodes / scale}`);
    const start = Math.min((known(desired)?.nodeCount() ?? 0) * scale, maxNodes ?? Infinity);
    return { minNodes, desiredNodes: start > minNodes ? start : undefined, maxNodes };
  }

  /** For a pool that does not grow. */
  public fixed(count: Field, scale = 1): PoolSize {
    const nodes = (this.read(count, 'a shortage that more nodes could cure is a warning')?.nodeCount() ?? 0) * scale;
    return { minNodes: nodes, maxNodes: whyHidden(count) ? undefined : nodes };
  }
}
