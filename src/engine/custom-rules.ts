import { reportWorkloads } from './workload-report';
import { Analysis } from '../analysis/analysis';
import { isSeverity } from '../analysis/annotations';
import { CheckedWorkload, IPlacementRule, RuleViolation } from '../api/custom-rule';
import { Severity } from '../api/finding';
import { CheckOptions } from '../api/options';
import { CustomRuleId, isCustomRuleId } from '../api/rule-ids';
import { InputError } from '../kube/errors';
import { valueAt } from '../kube/objects';
import { printable } from '../kube/printable';
import { Rule } from '../rules/rule';

/** Throws an `InputError` unless these are rules, each with an id of its own. No compiler may have seen them. */
export function checkCustomRules(rules: readonly IPlacementRule[] = []): void {
  if (!Array.isArray(rules)) throw new InputError('The rules have to be a list');
  const ids = new Set<string>();
  rules.forEach((rule: IPlacementRule | undefined, at) => {
    if (typeof rule?.id !== 'string' || typeof rule.check !== 'function') {
      throw new InputError(`Rule ${at + 1} of ${rules.length} needs an id and a method check`);
    }
    if (!isCustomRuleId(rule.id)) {
      throw new InputError(
        printable(
          `The rule id "${rule.id}" has to be a prefix, a dot and a name, such as acme.survives-zone: lower-case letters, digits and dashes, 50 characters at most`,
        ),
      );
    }
    if (ids.has(rule.id)) throw new InputError(`Two rules have the id ${rule.id}`);
    ids.add(rule.id);
  });
}

/** The user's rules in the form of the built-in ones. They are not given an object that the API server refuses. */
export function customRules(objects: readonly unknown[], analysis: Analysis, options: CheckOptions): Rule[] {
  if (!options.rules?.length) return [];
  const reports = reportWorkloads(analysis, { origins: options.origins });
  const subjects = analysis.outcomes.flatMap(({ workload }, at) => {
    const { index, namespace, written, status } = workload;
    if (index === undefined || status === 'rejected') return [];
    return [{ workload, given: { manifest: objects[index], podSpec: written, namespace, report: reports[at] } }];
  });
  return options.rules.map((rule) => ({
    id: rule.id as CustomRuleId,
    check: () =>
      subjects.flatMap(({ workload, given }) =>
        // Each rule gets its own copy, so that what one changes cannot mislead the next.
        violationsOf(rule, structuredClone(given)).map(({ message, severity, field }) => ({
          workload,
          message,
          severity: severity ?? undefined,
          field: field ?? undefined,
        })),
      ),
  }));
}

/** A rule that breaks has passed nothing, so there is no verdict. */
function violationsOf(rule: IPlacementRule, workload: CheckedWorkload): RuleViolation[] {
  const failure = (cause: string) =>
    new InputError(printable(`The rule ${rule.id} failed on ${workload.report.id}: ${cause}`));
  let found: unknown;
  try {
    found = rule.check(workload);
  } catch (error) {
    throw Object.assign(failure(String(error)), { cause: error });
  }
  if (!Array.isArray(found) || !found.every(isViolation)) {
    throw failure(
      `check has to return a list of { message, severity?, field? }, with a severity of ${Object.values(Severity).join(', ')}. It returned ${describeValue(found)}`,
    );
  }
  return found;
}

function describeValue(value: unknown): string {
  if (typeof (value as PromiseLike<unknown> | undefined)?.then === 'function') {
    return 'a promise, and a rule cannot be async';
  }
  try {
    return JSON.stringify(value);
  } catch {
    return 'a value that is not plain data';
  }
}

function isViolation(value: unknown): value is RuleViolation {
  const [message, severity = Severity.ERROR, field = ''] = ['message', 'severity', 'field'].map((key) =>
    valueAt(value, [key]),
  );
  return (
    typeof message === 'string' && typeof field === 'string' && typeof severity === 'string' && isSeverity(severity)
  );
}
