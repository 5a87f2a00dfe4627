import { allocate, DeviceState } from './allocator';
import { Alternative, DeviceClaim } from '../../input/devices/claims';
import { Match, quoted } from '../../input/devices/matches';
import { Device } from '../../input/devices/supply';
import { formatTaint } from '../../kube/taints';
import { counted, listed } from '../../kube/wording';

/** Why claims cannot be allocated from a node's devices, with the values. */
export function describeUnmet(claims: readonly DeviceClaim[], states: readonly DeviceState[]): string {
  const fails = (claim: DeviceClaim) => !allocate([claim], states).picks;
  const claim = claims.find(fails);
  if (!claim) return `too few devices are free for ${listed(claims.map(({ title }) => title))} together`;
  const request = claim.requests.find((alternatives) => fails({ ...claim, requests: [alternatives] }));
  if (request) {
    const reasons = request.map((each) => `${request.length > 1 ? `as ${each.name}, ` : ''}${whyUnmet(each, states)}`);
    return `${claim.title} ${reasons.join('; ')}`;
  }
  const attributes = claim.requests.flat().flatMap(({ constraints }) => constraints.map(({ attribute }) => attribute));
  const bound = attributes.length > 0 ? `, under its constraint on ${listed(attributes)}` : '';
  return `too few devices are free for all the requests of ${claim.title} together${bound}`;
}

function whyUnmet({ matches, expressions, count, isAdmin, constraints }: Alternative, states: readonly DeviceState[]) {
  const from = (least: Match) => states.filter(({ device }) => matches.byDevice[device.id] >= least);
  const [inClass, selected, usable] = [Match.NOT_SELECTED, Match.TAINTED, Match.USABLE].map(from);
  const free = usable.filter(({ isHeld }) => isAdmin || !isHeld);
  const needs = `needs ${count === 'all' ? 'all devices' : counted(count, 'device')} of class ${matches.className}`;
  const wanted = count === 'all' ? Math.max(1, selected.length) : count;
  if (inClass.length === 0) return `${needs}, and there is none`;
  if (selected.length < wanted && selected.length < inClass.length) {
    const others = inClass.filter((state) => !selected.includes(state)).map(({ device }) => device);
    const values = valuesRead(expressions.join(' '), others);
    const rest =
      values.length > 0 ? ` (${selected.length > 0 ? 'the others have' : 'they have'} ${listed(values)})` : '';
    return `${needs}, and ${selected.length} of ${inClass.length} match ${expressions.map(quoted).join(' and ')}${rest}`;
  }
  if (usable.length < wanted && usable.length < selected.length) {
    const taints = selected.filter((state) => !usable.includes(state)).flatMap(({ device }) => device.taints);
    return `${needs}, and does not tolerate ${listed(taints.map(formatTaint))} on ${selected.length - usable.length} of ${selected.length}`;
  }
  if (free.length < wanted || constraints.length === 0) {
    return `${needs}${expressions.length > 0 ? ' that match its selector' : ''}, ${free.length} of ${usable.length} free`;
  }
  const rules = constraints.map(({ attribute, isDistinct }) => `${isDistinct ? 'differ' : 'agree'} in ${attribute}`);
  return `${needs} that ${listed(rules)}, and no ${wanted} of the ${free.length} that are free do`;
}

/** What the devices have for the attributes and capacities that a selector names, such as `model L4`. */
function valuesRead(expression: string, devices: readonly Device[]): string[] {
  const words = new Set(expression.split(/\W+/));
  return devices.flatMap(({ spec }) =>
    Object.entries({ ...spec.attributes, ...spec.capacity }).flatMap(([qualified, value]) => {
      const name = qualified.slice(qualified.indexOf('/') + 1);
      return words.has(name) ? [`${name} ${Object.values(value)[0]}`] : [];
    }),
  );
}
