import { Observation, Rule } from './rule';
import { misreadTerms } from './shared/misread-terms';
import { shortagesFor } from './shared/shortages';
import { Analysis } from '../analysis/analysis';
import { isDaemon } from '../input/workload';
import { causeOf, notesOf } from '../simulation/diagnosis';

export const orderDependent: Rule = {
  id: 'order-dependent',
  check: (analysis) => [...shortInSomeOrders(analysis), ...misreadTerms(analysis)],
};

function shortInSomeOrders(analysis: Analysis): Observation[] {
  return shortagesFor('order-dependent', analysis).map(({ workload, shortage: { placed, wanted, diagnosis } }) => ({
    workload,
    message: [
      'It lands in some orders of arrival, but',
      wanted === 1
        ? 'in a likely one its pod stays Pending.'
        : `in a likely one ${wanted - placed} of its ${wanted} pods ${wanted - placed === 1 ? 'stays' : 'stay'} Pending.`,
      causeOf(diagnosis),
    ].join(' '),
    pools: notesOf(diagnosis),
    hints: [
      isDaemon(workload)
        ? 'Pods of a higher priority can preempt its pods, and no pool grows for a DaemonSet. Give it a priority above theirs.'
        : 'The scheduler never moves a pod to make room for one of the same priority. More room, or a higher priority, takes the luck out of it.',
    ],
  }));
}
