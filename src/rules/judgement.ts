import { ALL_RULES } from '.';
import { Observation, Rule } from './rule';
import { withAdditionsNamed } from './shared/additions';
import { allowingForPlaceholders } from './shared/placeholders';
import { unusedAcknowledgements } from './unused-acknowledgement';
import { Analysis } from '../analysis/analysis';
import { Acknowledgement } from '../analysis/annotations';
import { Finding, Severity } from '../api/finding';
import { CheckOptions } from '../api/options';
import { AnyRuleId, isRuleId, RULES } from '../api/rule-ids';
import { Workload } from '../input/workload';
import { groupBy, sortedBy, sum } from '../kube/collections';
import { own } from '../kube/labels';
import { counted, listed } from '../kube/wording';
import { holdsField } from '../workloads/field-map';

/** An observation, with what the annotations and options make of it. */
export interface Judged extends Observation {
  readonly rule: AnyRuleId;
  readonly severity: Severity;
  readonly acknowledgement?: string;
  /** It is not an error only because it depends on an estimate of the platform's pods. */
  readonly restsOnEstimate?: boolean;
}

export const SEVERITY_ORDER = [Severity.ERROR, Severity.WARNING, Severity.INFO];

/** Runs the rules. The result is sorted, errors first, in an order that does not depend on the input's. */
export function judge(analysis: Analysis, { severities }: CheckOptions, custom: readonly Rule[] = []): Judged[] {
  const { model, annotations } = analysis;
  const workloadsByIndex = groupBy(model.workloads, ({ index }) => index);
  const workloadOf = ({ index, partName, field }: Observation): Workload | undefined => {
    const parts = index === undefined ? [] : (workloadsByIndex.get(index) ?? []);
    return parts.find(({ part }) => (partName ? part.name === partName : holdsField(part.fields, field))) ?? parts[0];
  };
  const used = new Set<Acknowledgement>();
  const judgeOne =
    (rule: AnyRuleId) =>
    (seen: Observation): Judged[] => {
      const index = seen.index ?? seen.workload?.index;
      const workload = seen.workload ?? workloadOf(seen);
      if (workload?.foreign && !seen.underScenario) return [];
      const mayYield = model.inventory.hasPlaceholders && (seen.severity ?? defaultSeverityOf(rule)) === Severity.ERROR;
      const observation = workload && mayYield ? allowingForPlaceholders(seen, rule, workload, analysis) : seen;
      const instructions = annotations.of(index);
      const acknowledgements = instructions?.acknowledgements.filter((each) => each.rule === rule) ?? [];
      acknowledgements.forEach((each) => used.add(each));
      const severity =
        instructions?.severities.get(rule) ?? own(severities, rule) ?? observation.severity ?? defaultSeverityOf(rule);
      const message = withAdditionsNamed(observation.message, rule, workload);
      return [
        { ...observation, message, rule, index, workload, severity, acknowledgement: acknowledgements[0]?.reason },
      ];
    };
  const rules = [...ALL_RULES, ...custom];
  const found = rules.flatMap((rule) => rule.check(analysis).flatMap(judgeOne(rule.id)));
  const unused = unusedAcknowledgements(annotations, used, rules).flatMap(judgeOne('unused-acknowledgement'));
  return sortedBy([...folded(found, analysis), ...unused], ({ severity, workload, rule, message }) => [
    SEVERITY_ORDER.indexOf(severity),
    workload?.id ?? '',
    rule,
    message,
  ]);
}

export function defaultSeverityOf(rule: string): Severity {
  return isRuleId(rule) ? RULES[rule].severity : Severity.ERROR;
}

/** Findings with one cause become one: the most severe. It counts as acknowledged only if all of them are. */
function folded(found: readonly Judged[], analysis: Analysis): Judged[] {
  const missing = ({ workload }: Judged) => {
    const { wanted, nodes } = analysis.outcomeOf(workload)!;
    return wanted - nodes.length;
  };
  return Array.from(groupBy(found, (each) => each.shared?.key ?? each).values(), (alike) => {
    if (alike.length === 1) return alike[0];
    const [first, ...rest] = sortedBy(alike, (each) => {
      const { rank, template } = analysis.outcomeOf(each.workload)!.set!;
      return [
        Number(each.acknowledgement !== undefined),
        SEVERITY_ORDER.indexOf(each.severity),
        Number(!each.proved),
        Number(each.rule === 'unschedulable'),
        -missing(each) * template.cpu,
        rank,
      ];
    });
    const fellows = rest.map(({ workload }) => workload!);
    const also = `The same shortage leaves ${counted(sum(rest, missing), 'pod')} of ${listed(fellows.map(({ id }) => id))} Pending.`;
    return { ...first, fellows, message: `${first.message} ${also}` };
  });
}

export function isError({ severity, acknowledgement }: Judged): boolean {
  return severity === Severity.ERROR && acknowledgement === undefined;
}

export function toFinding(judged: Judged, { origins }: CheckOptions): Finding {
  const {
    rule,
    severity,
    message,
    workload,
    field,
    pools,
    hints,
    acknowledgement,
    index,
    proved,
    shared,
    fellows = [],
  } = judged;
  const involved = new Set(shared ? [workload!, ...fellows, ...shared.workloads].map(({ id }) => id) : []);
  const { constructPath, file, line } = (index === undefined ? undefined : origins?.[index]) ?? {};
  return {
    rule,
    severity,
    workload: workload?.id,
    workloads: involved.size > 1 ? [...involved].sort() : undefined,
    message,
    proved,
    field,
    pools,
    hints: hints?.length ? hints : undefined,
    acknowledgement,
    constructPath,
    file,
    line,
  };
}
