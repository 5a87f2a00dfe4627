/** What a scenario does, in words that are the same for the terminal and for HTML. */
import { Rows } from './facts';
import { PodEvent, PodFate, ScenarioReport } from '../api/scenario-report';
import { counted } from '../kube/wording';

export function describeScenario({ description, drainCompletes, replacement }: ScenarioReport): string {
  const sentences = [`${description.replace(/\.$/, '')}.`];
  if (replacement) {
    const { completes, blockedNode, replaced, nodes } = replacement;
    sentences.push(
      `The replacement ${completes ? 'finishes' : `is blocked at ${blockedNode}`}, with ${replaced} of ${counted(nodes, 'node')} replaced.`,
    );
  } else if (drainCompletes !== undefined) {
    sentences.push(`The drain ${drainCompletes ? 'completes' : 'does not complete'}.`);
  }
  return sentences.join(' ');
}

/** The workloads that lose replicas while a pool is replaced, those left with the fewest first. */
export function dipRows({ replacement }: ScenarioReport): Rows {
  const dips = replacement?.workloads.filter(({ replicas, fewestReplicas }) => fewestReplicas < replicas) ?? [];
  return {
    header: ['Workload', 'Fewest running'],
    rows: dips
      .sort((left, right) => left.fewestReplicas / left.replicas - right.fewestReplicas / right.replicas)
      .map(({ workload, replicas, fewestReplicas }) => [workload, `${fewestReplicas} of ${replicas}`]),
  };
}

/** Like pods share a row. */
export function timelineRows({ timeline }: ScenarioReport): Rows {
  const rows = new Map<string, { event: PodEvent; pods: number }>();
  for (const event of timeline) {
    const key = JSON.stringify([event.afterSeconds, event.workload, event.fromNode, fateOf(event)]);
    rows.set(key, { event, pods: (rows.get(key)?.pods ?? 0) + 1 });
  }
  return {
    header: ['Evicted', 'Workload', 'Pods', 'From', 'Outcome'],
    rows: [...rows.values()].map(({ event, pods }) => [
      timeOf(event),
      event.workload,
      `${pods}`,
      event.fromNode ?? 'Pending',
      fateOf(event),
    ]),
  };
}

function timeOf({ afterSeconds }: PodEvent): string {
  if (afterSeconds === undefined) return 'no';
  return afterSeconds === 0 ? 'at once' : `after ${afterSeconds}s`;
}

const FATE_WORDS: Record<PodFate, string> = {
  stays: 'stays',
  moves: 'moves',
  pending: 'left Pending',
  lost: 'lost',
  blocked: 'eviction blocked',
};

function fateOf({ fate, toNode, note }: PodEvent): string {
  return `${FATE_WORDS[fate]}${toNode ? ` to ${toNode}` : ''}${note ? `: ${note}` : ''}`;
}
