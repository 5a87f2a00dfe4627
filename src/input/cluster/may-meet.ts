import { PoolDescription } from './description';
import { own } from '../../kube/labels';
import { valueMeets } from '../../kube/selectors';
import { Labels, Requirement } from '../../kube/types';
import { isEmpty, valuesMeeting } from '../../kube/value-set';

/** Whether a pool can launch a machine in some zone, and with some value of its open labels, that meets a requirement. */
export function mayMeet(requirement: Requirement, machineLabels: Labels, pool: PoolDescription): boolean {
  const { key } = requirement;
  const value = own(pool.labels, key) ?? own(machineLabels, key);
  if (value !== undefined) return valueMeets(requirement, value);
  if (key.endsWith('/zone')) return pool.zones.some((zone) => valueMeets(requirement, zone));
  const open = (pool.openLabels ?? []).filter((each) => each.key === key);
  return open.length > 0 ? !isEmpty(valuesMeeting([...open, requirement])) : valueMeets(requirement, undefined);
}
