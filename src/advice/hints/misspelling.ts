import { NearMiss } from './near-miss';
import { FieldPath } from '../../kube/objects';
import { formatRequirement, isExclusion, requirementsOf } from '../../kube/selectors';
import { Labels, Requirement } from '../../kube/types';
import { listed } from '../../kube/wording';
import { moved } from '../changes';
import { ANY_VALUE, KnownLabels, meantBy } from '../known-labels';
import { WorkloadProblem } from '../problem';
import { editing, Proposal } from '../proposal';

/** A label that a workload asks for. */
export interface Asked {
  readonly requirement: Requirement;
  /** Where it is written: a map of labels, or an item in a list of requirements. Undefined if the user did not write it. */
  readonly path: FieldPath | undefined;
  readonly isInMap: boolean;
}

export function askedInMap(labels: Labels | undefined, path: FieldPath | undefined): Asked[] {
  return requirementsOf({ matchLabels: labels }).map((requirement) => ({ requirement, path, isInMap: true }));
}

export function askedInList(requirements: readonly Requirement[] | undefined, path: FieldPath | undefined): Asked[] {
  return (requirements ?? []).map((requirement, at) => ({
    requirement,
    path: path && [...path, `${at}`],
    isInMap: false,
  }));
}

function reselecting(
  problem: WorkloadProblem,
  { requirement: asked, path, isInMap }: Asked,
  meant: Requirement,
): Proposal | undefined {
  if (!path) return undefined;
  const gist = { type: 'reselect', asked, meant } as const;
  if (!isInMap) return editing(problem, [{ path, value: meant }], gist);
  const [from, to, value] = [[...path, asked.key], [...path, meant.key], meant.values![0]];
  return meant.key === asked.key
    ? editing(problem, [{ path: to, value }], gist)
    : editing(problem, moved(from, to, value), { ...gist, renamedIn: path });
}

/** For a requirement that needs a label which no node, or no pod, has. */
export function misspelling(
  problem: WorkloadProblem,
  written: Asked,
  known: KnownLabels,
  holder: 'node' | 'pod',
): NearMiss[] {
  const { requirement } = written;
  if (isExclusion(requirement)) return [];
  const key = known.valuesOf(requirement.key) ? requirement.key : known.keyLike(requirement.key);
  if (key === undefined) {
    const mayBeLeftOut = holder === 'node' && problem.analysis.model.cluster.pools.some(({ source }) => source);
    const remedy = ' A pool has only the labels that are declared for it: if its real nodes have this one, declare it.';
    return [{ hint: `No ${holder} has the label ${requirement.key}.${mayBeLeftOut ? remedy : ''}` }];
  }
  const present = known.valuesOf(key)!;
  const isMet =
    requirement.operator !== 'In' || present.has(ANY_VALUE) || requirement.values!.some((value) => present.has(value));
  if (isMet && key === requirement.key) return [];

  const asked = formatRequirement(requirement);
  const values = isMet
    ? requirement.values
    : [...new Set(requirement.values!.flatMap((value) => meantBy(value, present) ?? []))];
  if (!isMet && values!.length === 0) {
    return [
      {
        hint: `No ${holder} has the label ${asked}. The values of ${key} are ${listed(
          [...present].sort().map((value) => value || '""'),
          5,
        )}.`,
      },
    ];
  }
  const meant = { ...requirement, key, values };

  return [
    {
      hint: `No ${holder} has the label ${asked}. Did you mean ${formatRequirement(meant)}?`,
      correction: reselecting(problem, written, meant),
    },
  ];
}
