import { Environment, everyPartOf, Expression } from './library';

/** The checker leaves each part's type on it. */
const typeOf = (node: Expression): string | undefined =>
  (node as { readonly checkedType?: { readonly name: string } }).checkedType?.name;

/**
 * On an attribute, whose type is known only on a device, the library lets a method take any arguments. Kubernetes refuses
 * those that no form of it takes, as in `isGreaterThan("8.0.0")`.
 */
export function impossibleCallIn(root: Expression, environment: Environment): string | undefined {
  for (const node of everyPartOf(root)) {
    if (node.op !== 'rcall' || typeOf(node.args[1]) !== 'dyn') continue;
    const [name, , values] = node.args;
    const given = values.map(typeOf);
    const forms = environment
      .getDefinitions()
      .functions.filter((each) => each.name === name && each.receiverType && each.params.length === given.length)
      .map(({ params }) => params.map(({ type }) => type));
    const takes = (type: string, at: number) => [type, 'dyn'].includes(given[at]!) || /^(ast|dyn|[A-Z])$|</.test(type);
    if (forms.length > 0 && !forms.some((types) => types.every(takes))) {
      return `${name} takes ${forms.map((types) => `(${types.join(', ')})`).join(' or ')}, not (${given.join(', ')})`;
    }
  }
  return undefined;
}
