import { Edit } from '../../advice/changes';
import { groupBy } from '../../kube/collections';
import { valueAt } from '../../kube/objects';
import { PodSpec } from '../../kube/types';

const capabilities = (names: unknown) =>
  `[${((names ?? []) as string[]).map((name) => `Capability.${name}`).join(', ')}]`;

/** How cdk8s-plus writes each field of a security context, as a Pod Security level would have it. */
const PROPS = new Map<string, (value: unknown) => string>([
  ['privileged', () => 'privileged: false'],
  ['allowPrivilegeEscalation', () => 'allowPrivilegeEscalation: false'],
  ['runAsNonRoot', () => 'ensureNonRoot: true'],

  ['seccompProfile', () => 'seccompProfile: { type: SeccompProfileType.RUNTIME_DEFAULT }'],
  ['capabilities.add', (names) => `add: ${capabilities(names)}`],
  ['capabilities.drop', (names) => `drop: ${capabilities(names)}`],
]);

/** The fix for this field is to leave it out. That is said in words, since each language spells "no value" its own way. */
const USER = 'runAsUser';

/** The `securityContext` props of cdk8s-plus that make these edits to a pod template; undefined if none do. */
export function securityContextProps(edits: readonly Edit[], written: PodSpec): string | undefined {
  const settings = edits.map(({ path, value }) => {
    const at = path.indexOf('securityContext');
    const field = path.slice(at + 1).join('.');
    const container = valueAt(written, [...path.slice(1, at), 'name']);
    return { container, field, value };
  });
  if (!settings.every(({ field }) => PROPS.has(field) || field === USER)) return undefined;
  return Array.from(
    groupBy(settings, ({ container }) => container),
    ([container, ofOne]) =>
      `${securityContextProp(ofOne)} for ${container === undefined ? 'the pod' : `container ${container}`}`,
  ).join(' and ');
}

function securityContextProp(settings: readonly { field: string; value: unknown }[]): string {
  const [nested, direct] = [true, false].map((isCapability) =>
    settings
      .filter(({ field }) => field.startsWith('capabilities.') === isCapability)
      .flatMap(({ field, value }) => PROPS.get(field)?.(value) ?? []),
  );
  const props = [...(nested.length > 0 ? [`capabilities: { ${nested.join(', ')} }`] : []), ...direct];
  const given = props.length > 0 ? `: { ${props.join(', ')} }` : '';
  return `securityContext${given}${settings.some(({ field }) => field === USER) ? ' with no user' : ''}`;
}
