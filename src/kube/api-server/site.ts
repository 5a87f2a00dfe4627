import { joinFields } from './wording';
import { FeatureGates, Release } from '../releases';

/** Where a rule reports. A `field` is relative to the value under the rule, and `''` is that value itself. */
export interface Site extends Release {
  /** Whether nothing has been refused so far. */
  readonly clean: boolean;
  refuse(field: string, message: string): void;
  /** For what shows only once a Pod is made from a template. */
  refusePods(field: string, message: string): void;
  /** Takes back what was refused inside a field that turns out never to be used. */
  excuse(field: string): void;
}

/** A rule sees its value after decoding, and only if nothing in it was malformed. */
export type Rule<T> = (value: T, at: Site) => void;

/** A site for a part of the value at `parent`. */
export function within(parent: Site, part: string): Site {
  return new Part(parent, part, false);
}

/** The same, for a part that is validated only when a Pod is made from it. */
export function inPods(parent: Site, part: string): Site {
  return new Part(parent, part, true);
}

class Part implements Site {
  public readonly minor: number;
  public readonly featureGates: FeatureGates;

  constructor(
    private readonly parent: Site,
    private readonly part: string,
    private readonly podsOnly: boolean,
  ) {
    this.minor = parent.minor;
    this.featureGates = parent.featureGates;
  }

  public get clean(): boolean {
    return this.parent.clean;
  }

  public refuse(field: string, message: string): void {
    if (this.podsOnly) this.refusePods(field, message);
    else this.parent.refuse(joinFields(this.part, field), message);
  }

  public refusePods(field: string, message: string): void {
    this.parent.refusePods(joinFields(this.part, field), message);
  }

  public excuse(field: string): void {
    this.parent.excuse(joinFields(this.part, field));
  }
}
