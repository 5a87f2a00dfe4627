import { admission, preemption } from './admission';
import { Family } from './builders';
import { devices } from './devices';
import { drains, evictions, outages } from './disruptions';
import { filters, scoring } from './filters';
import { loaded } from './loaded';
import { policies } from './policies';
import { profiles } from './profiles';
import { batches, comparisons, gangs, needs } from './recent';
import { replacements } from './replacements';
import { daemonsets, ordinals, replicas, together } from './replicas';
import { rollouts } from './rollouts';
import { gates, validity } from './validity';
import { volumes } from './volumes';
import { Case } from '../case';
import { Random } from '../random';

const PLACEMENT = {
  filters,
  validity,
  gates,
  replicas,
  ordinals,
  daemonsets,
  together,
  volumes,
  scoring,
  preemption,
  admission,
  devices,
  policies,
  profiles,
};
const EVENTS = { rollouts, outages, drains, evictions };
const RECENT = { comparisons, gangs, batches, needs };
const FAMILIES: Record<string, Family> = { ...PLACEMENT, ...EVENTS, ...RECENT, loaded, replacements };

export const FAMILY_NAMES = Object.keys(FAMILIES);

/** The first release that has all that a family is about. */
const FIRST_MINORS: Record<string, number> = { devices: 34, comparisons: 37, gangs: 37, batches: 37, needs: 37 };

/** @param version Such as `1.34.3`. */
export const runsOn = (family: string, version: string): boolean =>
  Number(version.split('.')[1]) >= (FIRST_MINORS[family] ?? 0);

/** Names that stand for several families. */
export const GROUPS = new Map([
  ['all', FAMILY_NAMES],
  ['placement', Object.keys(PLACEMENT)],
  ['events', Object.keys(EVENTS)],
  ['recent', Object.keys(RECENT)],
]);

export const familyOf = (name: string): string => name.replace(/-\d+$/, '');

/** The case of this name, such as `filters-12`, for a release such as `1.34.3`. */
export function generate(name: string, version: string): Case {
  const family = familyOf(name);
  if (family === name || !FAMILY_NAMES.includes(family)) {
    throw new Error(
      `a case is named FAMILY-SEED, not ${JSON.stringify(name)}; the families are ${FAMILY_NAMES.join(', ')}`,
    );
  }
  // The round trip drops undefined fields, as a recording would.
  return JSON.parse(JSON.stringify({ name, ...FAMILIES[family](new Random(name), Number(version.split('.')[1])) }));
}
