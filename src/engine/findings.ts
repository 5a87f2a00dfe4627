import { describeSteps, StepPhrasing } from './fix-text';
import { Advice } from '../advice';
import { Checked } from '../advice/problem';
import { changesOf } from '../advice/step';
import { Finding } from '../api/finding';
import { objectIdOf } from '../input/inventory';
import { unlessEmpty } from '../kube/collections';
import { Fingerprints } from '../rules/fingerprint';
import { Judged, toFinding } from '../rules/judgement';

/** Gives each of a check's findings as it is reported: with its fingerprint, and any advice that was found for it. */
export function findingWriter(
  { objects, options }: Checked,
  fingerprints: Fingerprints,
  advice?: ReadonlyMap<Judged, Advice>,
  phrase?: StepPhrasing,
): (judged: Judged) => Finding {
  return (judged) => {
    const { fix, hints } = advice?.get(judged) ?? { hints: judged.hints };
    const context = { objects, origins: options.origins, index: judged.index };
    return {
      ...toFinding(judged, options),
      fingerprint: fingerprints.of(judged),
      hints: unlessEmpty(hints),
      fix: fix && {
        description: describeSteps(fix.steps, context, phrase),
        outcome: fix.outcome,
        changes: changesOf(fix).map((change) => ({
          ...change,
          objectId: objectIdOf(objects[change.objectIndex], options.defaultNamespace || 'default'),
        })),
      },
    };
  };
}

export function withHint(finding: Finding, hint: string | undefined): Finding {
  return hint ? { ...finding, hints: [hint, ...(finding.hints ?? [])] } : finding;
}
