import { describeEviction, isJob, Manifest, Observation, Outcome, Replaced, Setup } from './case';
import { PlacementReport, WorkloadReport } from '../../src/api/report';

/** One question, with the control plane's answer and the engine's. */
export interface Comparison {
  readonly what: string;
  readonly real: unknown;
  readonly ours: unknown;
  /**
   * What may excuse a difference. `order`: an `order-dependent` warning, or a control plane that answers in more than
   * one way. `ties`: only the latter. `warning`: only the former.
   */
  readonly excuse?: 'order' | 'ties' | 'warning';
}

const NOT_RUNNING = ['invalid-spec', 'admission-refused', 'unschedulable', 'replicas-pending'];

const sorted = (items: readonly string[] | undefined) => items && [...items].sort();

/** Jobs queue, so one pod is enough for them. */
const fallsShort = (id: string, { rejected, replicas, nodes }: Outcome) =>
  Boolean(rejected) || nodes.length < (isJob(id) ? 1 : replicas);

/** A scheduler message as counts by reason. 1.34 appends `not found` when a pre-filter fails. */
export function reasonsIn(message = ''): string[] {
  const [, total = '', rest = ''] = /^(0\/\d+) nodes are available: (.*?)(?:\. not found)?\.*$/s.exec(message) ?? [];
  const counts = new Map<string, number>();
  for (const part of rest.split(/, (?=\d+ )/)) {
    const [, count = '0', reason] = /^(?:(\d+) )?(.*)$/s.exec(part)!;
    counts.set(reason, (counts.get(reason) ?? 0) + Number(count));
  }
  return [total, ...[...counts].map(([reason, count]) => `${count} ${reason}`).sort()];
}

/** Everything on which one run and the engine's report can be compared. `start` is the report without the scenario. */
export function compare(
  setup: Setup,
  real: Observation,
  report: PlacementReport,
  start: PlacementReport,
): Comparison[] {
  if (setup.verdictOnly) return [compareVerdict(real, report)];
  const found: Comparison[] = [];
  for (const [id, outcome] of Object.entries(real.workloads)) {
    const ours = report.workloads.find((workload) => workload.id === id);
    const own = ours ? compareWorkload(outcome, ours, real) : [{ what: 'is reported', real: true, ours: false }];
    found.push(...own.map((comparison) => ({ ...comparison, what: `${id} ${comparison.what}` })));
  }
  return [...found, ...(setup.scenario ? compareAftermath(real, report, start) : compareErrors(setup, real, report))];
}

function compareVerdict({ workloads }: Observation, { ok }: PlacementReport): Comparison {
  const fails = Object.entries(workloads).some(([id, outcome]) => fallsShort(id, outcome));
  return { what: 'some workload fails', real: fails, ours: !ok, excuse: fails ? 'warning' : undefined };
}

function compareWorkload(real: Outcome, ours: WorkloadReport, { preempted }: Observation): Comparison[] {
  const found: Comparison[] = [{ what: 'placed', real: real.nodes.length, ours: ours.placed, excuse: 'order' }];
  // A Pod that admission refuses is itself refused, but its finding is `admission-refused`; `compareErrors` covers
  // that.
  if (!isForbidden(real)) found.push({ what: 'rejected', real: Boolean(real.rejected), ours: ours.rejected });
  if (!real.rejected) found.push({ what: 'replicas', real: real.replicas, ours: ours.replicas });
  if (real.feasibleNodes && preempted) {
    // After preemption the scheduler tries only the node that it nominated.
    found.push({
      what: 'feasibleNodes hold the nominated node',
      real: true,
      ours: real.feasibleNodes.every((node) => ours.feasibleNodes?.includes(node)),
      excuse: 'ties',
    });
  } else if (real.feasibleNodes) {
    found.push({ what: 'feasibleNodes', real: real.feasibleNodes, ours: sorted(ours.feasibleNodes), excuse: 'ties' });
  }
  if (real.bestNodes && ours.placed === 1) {
    found.push({
      what: 'best node',
      real: real.bestNodes,
      ours: real.bestNodes.includes(ours.nodes[0]) ? real.bestNodes : ours.nodes,
    });
  }
  if (real.schedulerMessage) {
    found.push({
      what: 'schedulerMessage',
      real: reasonsIn(real.schedulerMessage),
      ours: reasonsIn(ours.schedulerMessage),
      excuse: 'order',
    });
  }
  if (real.rollout) found.push({ what: 'rollout', real: real.rollout, ours: ours.rollout, excuse: 'warning' });
  return found;
}

const isForbidden = ({ rejected }: Outcome) => Boolean(rejected?.includes(' is forbidden: '));

/** The rules that could name the cause of a failure. */
function rulesFor(outcome: Outcome, objects: readonly Manifest[]): string[] {
  if (outcome.rollout) return ['rollout-stalls'];
  // Admission comes before validation, so a forbidden Pod may be invalid too.
  if (isForbidden(outcome)) return ['admission-refused', 'invalid-spec'];
  // A Pod is validated with its LimitRange's defaults, and the server does not say where the limit came from.
  const mayBeDefaulted = objects.some(({ kind }) => kind === 'LimitRange');
  if (mayBeDefaulted && /must be less than or equal to \S+ limit/.test(outcome.rejected ?? '')) {
    return ['admission-refused', 'invalid-spec'];
  }
  return outcome.rejected ? ['invalid-spec'] : NOT_RUNNING;
}

function compareErrors({ roll, objects }: Setup, real: Observation, report: PlacementReport): Comparison[] {
  const outcomes = Object.entries(real.workloads);
  // Only the workload that was updated can show whether a stall is real.
  const errors = report.findings.filter(
    ({ severity, rule, workload }) =>
      severity === 'error' && (rule !== 'rollout-stalls' || (workload === roll && real.workloads[roll!]?.rollout)),
  );
  const fails = ([id, outcome]: [string, Outcome]) => fallsShort(id, outcome) || outcome.rollout === 'stalls';
  const anyFails = outcomes.some(fails);
  const found: Comparison[] = [
    {
      what: 'ok, given the findings',
      real: report.findings.every(({ severity }) => severity !== 'error'),
      ours: report.ok,
    },
    { what: 'some workload fails', real: anyFails, ours: errors.length > 0, excuse: anyFails ? 'warning' : undefined },
    {
      what: 'errors on no workload',
      real: [],
      ours: errors.filter(({ workload = '' }) => !(workload in real.workloads)).map(({ rule }) => rule),
    },
    {
      what: 'a bound Pod is preempted',
      real: Boolean(real.preempted),
      ours: report.findings.some(({ rule }) => rule === 'preempted'),
      excuse: 'order',
    },
  ];
  for (const [id, outcome] of outcomes) {
    const rules = errors.filter(({ workload }) => workload === id).map(({ rule }) => rule);
    const failed = fails([id, outcome]);
    // Where workloads cannot all land, which of them is left out depends on their order.
    found.push({ what: `${id} fails`, real: failed, ours: rules.length > 0, excuse: failed ? 'order' : 'ties' });
    const fitting = rulesFor(outcome, objects);
    if (failed && rules.length > 0 && !rules.some((rule) => fitting.includes(rule))) {
      found.push({ what: `${id} rule`, real: fitting, ours: rules });
    }
  }
  return found;
}

function compareAftermath(real: Observation, report: PlacementReport, start: PlacementReport): Comparison[] {
  const outcomes = Object.entries(real.workloads);
  // The report speaks of the likely placement. If ties led the scheduler to another, a different verdict proves
  // nothing.
  const sameStart = outcomes.every(
    ([id, { startNodes }]) =>
      `${startNodes}` === `${sorted(start.workloads.find((workload) => workload.id === id)?.nodes)}`,
  );
  // A replacement moves pods again and again, and each move may be a tie.
  const excuse = sameStart && !real.replacement ? undefined : 'ties';
  // No update is tried under a scenario, so nothing shows whether a stall is real.
  const ok = report.findings.every(({ severity, rule }) => severity !== 'error' || rule === 'rollout-stalls');
  const survives = real.drainCompletes !== false && !outcomes.some(([id, outcome]) => fallsShort(id, outcome));
  const found: Comparison[] = [
    { what: 'ok after the event', real: survives, ours: ok, excuse: excuse ?? (survives ? undefined : 'warning') },
    { what: 'drainCompletes', real: real.drainCompletes, ours: report.scenario?.drainCompletes, excuse },
  ];
  if (real.replacement) {
    const { replaced, blockedBy, workloads = [] } = report.scenario?.replacement ?? {};
    const fewest = Object.fromEntries(workloads.map(({ workload, fewestReplicas }) => [workload, fewestReplicas]));
    for (const [what, ours] of Object.entries({ replaced, blockedBy, fewest })) {
      found.push({ what, real: real.replacement[what as keyof Replaced], ours, excuse });
    }
  }
  for (const [id, { evictions }] of outcomes) {
    if (!evictions) continue;
    const evicted = report.scenario?.timeline.filter(
      ({ workload, afterSeconds }) => workload === id && afterSeconds !== undefined,
    );
    found.push({
      what: `${id} evictions`,
      real: evictions,
      ours: sorted(evicted?.map(({ fromNode, afterSeconds }) => describeEviction(fromNode, afterSeconds!))),
      excuse,
    });
  }
  return found;
}
