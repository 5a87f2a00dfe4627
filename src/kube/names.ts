/** The API server's rules for names. Each function gives what is wrong with the text, or undefined. */

const NAME = /^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$/;
const DNS_LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const NAME_RULE = "letters, digits, '-', '_' or '.', beginning and ending with a letter or digit";

const PLACEHOLDER = /\$\{[^}]+\}|\$\(?[A-Z_]{2,}\)?|<<?[\w -]+>>?/;

/** No name or number holds such a text, and saying so helps more than the rule that it breaks. */
export function placeholderProblem(text: string): string | undefined {
  const placeholder = PLACEHOLDER.exec(text.slice(0, 300))?.[0];
  return placeholder && `has the placeholder ${placeholder}, which has not been filled in`;
}

export function dnsLabelProblem(text: string): string | undefined {
  if (text.length > 63) return 'must be at most 63 characters';
  return DNS_LABEL.test(text)
    ? undefined
    : (placeholderProblem(text) ??
        "must be lower-case letters, digits or '-', beginning and ending with a letter or digit");
}

export function dnsSubdomainProblem(text: string): string | undefined {
  if (text.length > 253) return 'must be at most 253 characters';
  return text.split('.').every((part) => DNS_LABEL.test(part))
    ? undefined
    : (placeholderProblem(text) ??
        "must be lower-case letters, digits, '-' or '.', beginning and ending with a letter or digit");
}

/** For label, annotation and taint keys: `name` or `dns.prefix/name`. */
export function qualifiedNameProblem(text: string): string | undefined {
  const parts = text.split('/');
  if (parts.length > 2) return "must have at most one '/', after a DNS prefix";
  const prefixProblem = parts.length === 2 ? dnsSubdomainProblem(parts[0]) : undefined;
  if (prefixProblem) return `its prefix ${prefixProblem}`;
  const name = parts[parts.length - 1];
  if (name.length > 63) return 'must be at most 63 characters, apart from a prefix';
  return NAME.test(name) ? undefined : `must be ${NAME_RULE}`;
}

/** For label and taint values. */
export function labelValueProblem(text: string): string | undefined {
  if (text.length > 63) return 'must be at most 63 characters';
  return text === '' || NAME.test(text) ? undefined : (placeholderProblem(text) ?? `must be empty, or ${NAME_RULE}`);
}

/** A later item whose name is taken gets a number after it. */
export function withDistinctNames<T extends { readonly name?: string }>(items: readonly T[]): T[] {
  const taken = new Set(items.map(({ name }) => name));
  const lastNumber = new Map<string | undefined, number>();
  return items.map((item) => {
    let number = (lastNumber.get(item.name) ?? 0) + 1;
    while (number > 1 && taken.has(`${item.name}-${number}`)) number++;
    lastNumber.set(item.name, number);
    return number === 1 ? item : { ...item, name: `${item.name}-${number}` };
  });
}
