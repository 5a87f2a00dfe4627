import { Recording } from './case';
import { compare, Comparison } from './differences';
import { CheckOptions } from '../../src/api/options';
import { PlacementCheck } from '../../src/engine/placement-check';
import { checkWithoutFixes } from '../support/check-without-fixes';

/** From best to worst. */
export const VERDICTS = ['agrees', 'order-dependent', 'unstable', 'disagrees'] as const;

export type Verdict = (typeof VERDICTS)[number];

export interface Judgement {
  readonly verdict: Verdict;
  /** The differences that nothing excuses. */
  readonly differences: string[];
  /** Whether more runs could excuse all of them. */
  readonly worthRepeating: boolean;
}

export function optionsFor({ version, admissionPlugins, featureGates, scenario }: Recording): CheckOptions {
  return {
    kubernetesVersion: version.split('.').slice(0, 2).join('.'),
    explain: true,
    admissionPlugins,
    featureGates,
    scenario,
  };
}

/** Holds the engine against every run of a recording. */
export function judge(recording: Recording): Judgement {
  const options = optionsFor(recording);
  const check = recording.verdictOnly ? checkWithoutFixes : PlacementCheck.run;
  try {
    const report = check(recording.objects, options);
    const start = options.scenario ? check(recording.objects, { ...options, scenario: undefined }) : report;
    const comparisons = recording.observations.flatMap((observation) => compare(recording, observation, report, start));
    return weigh(
      comparisons,
      report.findings.some(({ rule, proved }) => rule === 'order-dependent' || (rule === 'rollout-stalls' && !proved)),
    );
  } catch (error) {
    return { verdict: 'disagrees', differences: [`the engine threw ${(error as Error).stack}`], worthRepeating: false };
  }
}

/** `comparisons` are those of all runs; `warned` is whether the engine said that the outcome depends on order or ties. */
export function weigh(comparisons: readonly Comparison[], warned: boolean): Judgement {
  const text = JSON.stringify;
  const verdictOn = ({ what, real, ours, excuse }: Comparison): Verdict => {
    if (text(real) === text(ours)) return 'agrees';
    if (warned && (excuse === 'order' || excuse === 'warning')) return 'order-dependent';
    const varies = comparisons.some((other) => other.what === what && text(other.real) !== text(real));
    return varies && (excuse === 'order' || excuse === 'ties') ? 'unstable' : 'disagrees';
  };
  const verdicts = comparisons.map(verdictOn);
  const unexcused = comparisons.filter((_, index) => verdicts[index] === 'disagrees');
  return {
    verdict: VERDICTS[Math.max(0, ...verdicts.map((verdict) => VERDICTS.indexOf(verdict)))],
    differences: [
      ...new Set(unexcused.map(({ what, real, ours }) => `${what}: Kubernetes ${text(real)}, engine ${text(ours)}`)),
    ],
    worthRepeating: unexcused.length > 0 && unexcused.every(({ excuse }) => excuse === 'order' || excuse === 'ties'),
  };
}
