import { Rule } from './rule';
import { poolMismatchesOf } from './shared/pool-mismatches';
import { groupBy } from '../kube/collections';
import { nearest } from '../kube/nearest';
import { listed } from '../kube/wording';

/** The intent is the cause, so it is reported once, on the first workload that it reaches. */
export const poolMismatch: Rule = {
  id: 'pool-mismatch',
  check({ model, outcomes }) {
    const names = model.cluster.pools.map(({ name }) => name);
    if (names.length === 0 && model.nodes.length === 0) return [];
    const all = outcomes.flatMap(({ workload }) =>
      poolMismatchesOf(workload, model).map((each) => ({ ...each, workload })),
    );
    return Array.from(groupBy(all, ({ message }) => message).values(), ([{ workload, message, named, pool }]) => {
      const meant = nearest(named.name, names);
      const hints = pool
        ? [
            `Take the pool from cluster.pool(${JSON.stringify(pool.name)}), or bring the handle's attributes up to date.`,
          ]
        : names.length > 0
          ? [meant ? `Did you mean ${meant}?` : `The cluster's pools are ${listed(names, 10)}.`]
          : [];
      return { workload, cause: `${named.intent} ${named.name}`, message, hints };
    });
  },
};
