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
  ['runAsUser', () => 'user: undefined'],
  ['seccompProfile', () => 'seccompProfile: { type: SeccompProfileType.RUNTIME_DEFAULT }'],
  ['capabilities.add', (names) => `add: ${capabilities(names)}`],
  ['capabilities.drop', (names) => `drop: ${capabilities(names)}`],
]);

/** The `securityContext` props of cdk8s-plus that make these edits to a pod template; undefined if none do. */
export function securityContextProps(edits: readonly Edit[], written: PodSpec): string | undefined {
  const settings = edits.map(({ path, value }) => {
    const at = path.indexOf('securityContext');
    const field = path.slice(at + 1).join('.');
    const container = valueAt(written, [...path.slice(1, at), 'name']);
    return { container, isCapability: field.startsWith('capabilities.'), text: PROPS.get(field)?.(value) };
  });
  if (settings.some(({ text }) => text === undefined)) return undefined;
  return Array.from(
    groupBy(settings, ({ container }) => container),
    ([container, ofOne]) => {
      const textsOf = (wanted: boolean) =>
        ofOne.flatMap(({ isCapability, text }) => (isCapability === wanted ? text! : []));
      const nested = textsOf(true).length > 0 ? [`capabilities: { ${textsOf(true).join(', ')} }`] : [];
      const holder = container === undefined ? 'the pod' : `container ${container}`;
      return `securityContext: { ${[...nested, ...textsOf(false)].join(', ')} } for ${holder}`;
    },
  ).join(' and ');
}
