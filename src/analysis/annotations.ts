import { Severity } from '../api/finding';
import { Outage } from '../api/report';
import { AnyRuleId, isCustomRuleId, isRuleId, RULES } from '../api/rule-ids';
import { Entry } from '../input/inventory';
import { Remark } from '../input/remarks';
import {
  ACKNOWLEDGE_PREFIX,
  ANNOTATION_PREFIX,
  INTENDED_PREFIX,
  POD_SETS_ANNOTATION,
  RECOVER_PREFIX,
  REPLICAS_PATH_ANNOTATION,
  SEVERITY_PREFIX,
  SURVIVE_PREFIX,
  TEMPLATE_PATH_ANNOTATION,
} from '../kube/annotations';
import { memo } from '../kube/collections';
import { nearest } from '../kube/nearest';
import { IntOrPercent } from '../kube/types';
import { parseGroups } from '../workloads/described-kind';

export interface Goal {
  readonly outage: Outage;
  readonly replicas: IntOrPercent;
  readonly afterRescheduling: boolean;
}

/** `survive.zone` or `recover.node`, as in its annotation. A workload has one goal of each at most. */
export function goalKey({ outage, afterRescheduling }: Omit<Goal, 'replicas'>): string {
  return `${afterRescheduling ? 'recover' : 'survive'}.${outage}`;
}

export interface Acknowledgement {
  readonly rule: AnyRuleId;
  readonly reason: string;
  readonly key: string;
  /** An intent wrote it, just in case. */
  readonly intended: boolean;
}

/** What one object's annotations ask of the check. */
export interface Instructions {
  readonly goals: Goal[];
  readonly acknowledgements: Acknowledgement[];
  readonly severities: Map<AnyRuleId, Severity>;
}

const PREFIXES = [ACKNOWLEDGE_PREFIX, INTENDED_PREFIX, SEVERITY_PREFIX, SURVIVE_PREFIX, RECOVER_PREFIX];
const PATH_KEYS = [TEMPLATE_PATH_ANNOTATION, REPLICAS_PATH_ANNOTATION];

/** This library's annotations on the input, by the index of their object. */
export class Annotations {
  public readonly byIndex = new Map<number, Instructions>();
  public readonly mistakes: Remark[] = [];

  constructor(entries: readonly Entry[]) {
    // A Deployment's annotations are copied to its ReplicaSets, and would count twice.
    for (const {
      index,
      object: { metadata },
    } of entries.filter(({ object }) => !object.metadata?.ownerReferences?.length)) {
      for (const key in metadata?.annotations) {
        if (!key.startsWith(ANNOTATION_PREFIX) || PATH_KEYS.includes(key)) continue;
        const instructions = memo(this.byIndex, index, (): Instructions => ({
          goals: [],
          acknowledgements: [],
          severities: new Map(),
        }));
        const mistake = read(key, metadata.annotations[key], instructions);
        if (mistake) {
          this.mistakes.push({ index, field: annotationField(key), message: `The annotation ${key} ${mistake}` });
        }
      }
    }
  }

  public of(index: number | undefined): Instructions | undefined {
    return index === undefined ? undefined : this.byIndex.get(index);
  }
}

export function annotationField(key: string): string {
  return `metadata.annotations[${key}]`;
}

export function isSeverity(text: string): text is Severity {
  return Object.values<string>(Severity).includes(text);
}

/** What to say of a rule id that does not exist. */
export function unknownRule(id: string, custom: readonly string[] = []): string {
  const ids = [...Object.keys(RULES), ...custom];
  const guess = nearest(id, ids);
  return `there is no rule ${JSON.stringify(id)}. ${guess ? `Did you mean ${guess}?` : `The rules are ${ids.join(', ')}.`}`;
}

/** Adds one annotation to the instructions, or says what is wrong with it. */
function read(key: string, value: string, into: Instructions): string | undefined {
  if (key === POD_SETS_ANNOTATION) {
    const { problem } = parseGroups(value);
    return problem && `is wrong: ${problem}.`;
  }
  const prefix = PREFIXES.find((each) => key.startsWith(each));
  if (!prefix) {
    return `is not one of this library's. Those begin with ${[...PREFIXES, ...PATH_KEYS, POD_SETS_ANNOTATION].map((each) => each.slice(ANNOTATION_PREFIX.length)).join(', ')}.`;
  }
  const subject = key.slice(prefix.length);
  if (prefix === SURVIVE_PREFIX || prefix === RECOVER_PREFIX) {
    const outage = Object.values(Outage).find((each) => each === subject);
    if (!outage) return `has to end in one of ${Object.values(Outage).join(', ')}.`;
    if (!/^([1-9]\d{0,8}|([1-9]\d?|100)%)$/.test(value)) {
      return `is ${JSON.stringify(value)}. Give a number of replicas from 1, or a percentage from 1% to 100%.`;
    }
    into.goals.push({
      outage,
      replicas: value.endsWith('%') ? value : Number(value),
      afterRescheduling: prefix === RECOVER_PREFIX,
    });
    return undefined;
  }
  // The same manifests may be checked with a team's own rules and without them.
  if (!isRuleId(subject) && !isCustomRuleId(subject)) return `is wrong: ${unknownRule(subject)}`;
  if (prefix === SEVERITY_PREFIX) {
    if (!isSeverity(value)) return `is ${JSON.stringify(value)}. Give one of ${Object.values(Severity).join(', ')}.`;
    into.severities.set(subject, value);
    return undefined;
  }
  if (value.trim() === '') return 'is empty. Give the reason why the finding is accepted.';
  into.acknowledgements.push({ rule: subject, reason: value, key, intended: prefix === INTENDED_PREFIX });
  return undefined;
}
