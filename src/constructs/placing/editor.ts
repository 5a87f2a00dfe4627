import { namesOf, PlacingProblem } from './contradiction';
import { appended, canonical } from './json';
import { Target } from './target';
import { DIRECT, StatedWish } from './wish';
import type { WantedClaimTemplate } from './write-gpu-claim';
import { FieldPath, formatField, valueAt, withValue } from '../../kube/objects';
import { KubeObject } from '../../kube/types';
import { Part } from '../../workloads/adapter';
import { podPath } from '../../workloads/field-map';

/** Edits one part in a copy of its object's manifest. Paths are from its pod spec, and go through its field map. */
export class Editor {
  /** Those that the edits name, and that have yet to be made. */
  public readonly claimTemplates: WantedClaimTemplate[] = [];

  public constructor(
    public readonly target: Target & { readonly part: Part },
    public manifest: KubeObject,
  ) {}

  public read<T>(...keys: string[]): T | undefined {
    const path = podPath(this.target, ...keys);
    return path && (valueAt(this.withDefaultsAt(path), path) as T | undefined);
  }

  public list<T>(...keys: string[]): readonly T[] {
    const list = this.read(...keys) ?? [];
    if (Array.isArray(list) && list.every((item) => typeof item === 'object' && item !== null)) return list;
    throw new PlacingProblem(`${podPath(this.target, ...keys)!.join('.')} must be a list of objects`);
  }

  /** An item that only the operator adds to a list, such as its own container, is nowhere in the manifest. */
  public canWrite(...keys: readonly string[]): boolean {
    const path = podPath(this.target, ...keys);
    // The last key may be a label's, which can be a number too.
    const lacksItem = (key: string, at: number): boolean =>
      /^\d+$/.test(key) && at < path!.length - 1 && valueAt(this.manifest, path!.slice(0, at + 1)) === undefined;
    return path !== undefined && !path.some(lacksItem);
  }

  /** @param wishes Those that ask for it, to be named if the kind has no such field. */
  public write(keys: readonly string[], value: unknown, wishes: readonly StatedWish[]): void {
    if (!this.canWrite(...keys)) {
      const { manifest, part } = this.target;
      const pods = part.name ? `its ${part.name} pods` : 'its pods';
      const remedy = wishes.every(({ nearness }) => nearness === DIRECT)
        ? 'Remove the intent'
        : 'Exclude it from the intent';
      throw new PlacingProblem(
        `${namesOf(wishes)} cannot be expressed: ${manifest.kind} has no field for the ${formatField(keys)} of ${pods}. ${remedy}`,
      );
    }
    for (const needed of this.target.part.fields.scaffold ?? []) {
      if (valueAt(this.manifest, needed.path) !== undefined) continue;
      this.manifest = withValue(this.manifest, needed.path, canonical(needed.value));
    }
    const path = podPath(this.target, ...keys)!;
    this.manifest = withValue(this.withDefaultsAt(path), path, value);
  }

  /** Adds to a list what it lacks, after what the user wrote. */
  public add<T>(keys: readonly string[], items: readonly T[], wishes: readonly StatedWish[]): void {
    if (items.length > 0) this.write(keys, appended(this.list<T>(...keys), items), wishes);
  }

  private withDefaultsAt(path: FieldPath): KubeObject {
    const around = this.target.part.fields.defaults?.find((each) => each.path.every((key, at) => key === path[at]));
    return around && valueAt(this.manifest, around.path) === undefined
      ? withValue(this.manifest, around.path, canonical(around.value))
      : this.manifest;
  }
}
