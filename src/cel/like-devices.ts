import { everyPartOf, Expression } from './library';
import { memo } from '../kube/collections';
import { SelectableDevice } from '../kube/devices';

/** Has a test run once for all devices that agree in what its expression reads. In a fleet, few differ in more than an id. */
export function onceForLikeDevices<T>(
  root: Expression,
  test: (device: SelectableDevice) => T,
): (device: SelectableDevice) => T {
  const names = namesReadBy(root);
  if (!names) return test;
  const results = new Map<string, T>();
  const readOf = (values: Readonly<Record<string, object>> | undefined): string => {
    let read = '';
    for (const name in values) {
      if (names.has(name.slice(name.indexOf('/') + 1))) read += name + JSON.stringify(values[name]);
    }
    return read;
  };
  return (device) => {
    const { attributes, capacity } = device.spec;
    return memo(results, `${device.driver} ${readOf(attributes)} ${readOf(capacity)}`, () => test(device));
  };
}

/** Undefined unless every use of `device` is its driver, or as in `device.attributes["domain"].name`. */
function namesReadBy(root: Expression): Set<string> | undefined {
  const isField = (node: Expression, field: RegExp) =>
    node.op === '.' && node.args[0].op === 'id' && node.args[0].args === 'device' && field.test(node.args[1]);
  const names = new Set<string>();
  let otherUses = 0;
  for (const node of everyPartOf(root)) {
    if (node.op === 'id' && node.args === 'device') otherUses++;
    if (isField(node, /^driver$/)) otherUses--;
    if (node.op !== '.' && node.op !== '.?') continue;
    const [holder, name] = node.args;
    if (holder.op === '[]' && isField(holder.args[0], /^(attributes|capacity)$/)) {
      names.add(name);
      otherUses--;
    }
  }
  return otherUses === 0 ? names : undefined;
}
