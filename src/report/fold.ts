import { Finding } from '../api/finding';
import { groupBy } from '../kube/collections';

/** What a finding says, apart from whom it is about. */
export type Details = Partial<Pick<Finding, 'message' | 'pools' | 'field' | 'hints' | 'fix' | 'acknowledgement'>>;

/** Findings of one rule and severity that have one cause. */
export interface Fold {
  readonly findings: readonly Finding[];
  /** What all of them say. */
  readonly shared: Details;
  /** The findings again, by what else they say. */
  readonly variants: readonly { readonly findings: readonly Finding[]; readonly details: Details }[];
}

const DETAILS = ['message', 'pools', 'field', 'hints', 'fix', 'acknowledgement'] as const;

/** Each fold stands where its first finding did. Nothing that a finding says is lost. */
export function folded(findings: readonly Finding[]): Fold[] {
  return Array.from(groupBy(findings, (finding) => causeOf(finding) ?? finding).values(), (alike) => {
    const [first] = alike;
    const isShared = (key: keyof Details) =>
      alike.every((finding) => wording(finding, [key]) === wording(first, [key]));
    const own = DETAILS.filter((key) => !isShared(key));
    const sharesRest = own.includes('message') && first.pools !== undefined;
    const detailsOf = (finding: Finding): Details => ({
      ...pick(finding, own),
      ...(sharesRest && { message: splitHeadline(finding.message)[0] }),
    });
    return {
      findings: alike,
      shared: {
        ...pick(first, DETAILS.filter(isShared)),
        ...(sharesRest && { message: splitHeadline(first.message)[1] }),
      },
      variants: Array.from(groupBy(alike, (finding) => wording(finding, own)).values(), (same) => ({
        findings: same,
        details: detailsOf(same[0]),
      })),
    };
  });
}

/**
 * Pods that the same pools turn away for the same reasons have one cause, whatever the first sentence counts. Other
 * findings have if they say the same, but for what is in brackets.
 */
function causeOf({ rule, severity, workload, message, pools, acknowledgement }: Finding): string | undefined {
  const gist = pools ? splitHeadline(message)[1] : message.replace(/ \([^)]*\)/g, '');
  return workload && JSON.stringify([rule, severity, gist, pools, acknowledgement]);
}

function splitHeadline(message: string): [headline: string, rest: string] {
  const end = message.indexOf('. ');
  return end < 0 ? [message, ''] : [message.slice(0, end + 1), message.slice(end + 2)];
}

function pick(finding: Finding, keys: readonly (keyof Details)[]): Details {
  return Object.fromEntries(keys.map((key) => [key, finding[key]]));
}

/** Like fixes change different objects, which their words do not show. */
function wording(finding: Finding, keys: readonly (keyof Details)[]): string {
  return JSON.stringify(
    keys.map((key) => (key === 'fix' ? finding.fix && { ...finding.fix, changes: [] } : finding[key])),
  );
}
