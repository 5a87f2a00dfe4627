import { packageFile } from './version';

/** What the manual says of a rule. */
export interface RuleHelp {
  /** Its first paragraph, as plain text. */
  readonly description: string;
  readonly text: string;
  readonly markdown?: string;
}

export const OWN_RULE_HELP: RuleHelp = {
  description: 'A rule that was added to this check, and is not built in.',
  text: "The result's message says what the rule found. Ask those who keep the rule what it is for.",
};

/** By rule id. The package ships the page, so that a rule is described in one place. */
export function readRuleHelp(): Map<string, RuleHelp> {
  const sections = packageFile('docs/rules.md')
    .replaceAll('\r\n', '\n')
    .matchAll(/^### (\S+)\n+(.*?)(?=^#{2,3} |$(?!\n))/gms);
  return new Map(
    Array.from(sections, ([, id, section]) => {
      // A link to another page leads nowhere from a viewer.
      const markdown = section.trim().replace(/\[([^\]]+)\]\([^)]+\)/g, '$1');
      const text = markdown.replaceAll('`', '').replace(/(?<=[^\n|])\n(?=[^\n|-])/g, ' ');
      return [id, { description: text.split('\n')[0], text, markdown }];
    }),
  );
}
