import { TOO_DEEP } from './limits';
import { Source } from './source';
import { InputError } from '../../kube/errors';

export const UNRENDERED_TEMPLATE =
  'this is a template that has not been rendered ({{ … }}). Check its output instead: helm template CHART | cdk8s-placement check - CLUSTER_FILE';
export const CUT_OFF = 'The file may be cut off';

const TABLE_HEADER = /^(NAMESPACE +)?NAME( {2,}|\t)[A-Z]/m;
const TERRAFORM_TEXT =
  /^ *(\+ )?(resource|module|provider) "[\w-]+"( "[\w-]+")? \{$|^(Terraform|OpenTofu) (will perform|used the selected)/m;
const DESCRIBE_OUTPUT = /^Name: {2,}\S/;

/** The usual mistakes, which the parser has no good words for. */
const MISTAKES: readonly { pattern: RegExp; cause: string; yamlOnly?: boolean }[] = [
  { pattern: /^(<{7} |={7}$)/m, cause: 'a merge conflict has not been resolved' },
  { pattern: /^```/m, cause: 'this is a Markdown code fence. Remove it' },
  { pattern: /^ *(- +)?([\w./-]+: +)?\{[{%]/m, cause: UNRENDERED_TEMPLATE },
  { pattern: /^[ \t]*\/[/*]/m, cause: 'neither YAML nor JSON has comments of this form' },
  {
    pattern: /^ *([\w./-]+:|-)?\u00a0/m,
    cause: 'this line has a no-break space (U+00A0) where YAML needs a plain one',
  },
  {
    pattern: /^ *\t[ \t]*[^\s#]/m,
    cause: 'this line is indented with a tab, and YAML allows only spaces',
    yamlOnly: true,
  },
];

/** The parser may notice a mistake a little late. Further up, the same text may well be inside a block scalar. */
const LINES_SEARCHED_ABOVE = 2;

/** The cause, if the text is what kubectl or Terraform prints for people to read. */
export function printedOutputCause(text: string): string | undefined {
  const head = text.slice(0, 1000).trimStart();
  if (TERRAFORM_TEXT.test(head)) {
    return "this is Terraform's text, not its JSON. Give the output of terraform show -json";
  }
  const printed = TABLE_HEADER.test(head)
    ? "kubectl's table output"
    : DESCRIBE_OUTPUT.test(head) && 'the output of kubectl describe';
  return printed ? `this is ${printed}, not a manifest. Use kubectl get with -o yaml or -o json` : undefined;
}

/** The error for what the YAML parser refused at an offset. */
export function explainSyntaxError(source: Source, offset: number, reason: string, documentStart: number): InputError {
  if (reason.includes('maxDepth')) return source.error(offset, TOO_DEEP);
  if (reason.includes('non-printable')) {
    return source.error(offset, 'this is binary data, or text with control characters such as terminal colours');
  }
  const printed = printedOutputCause(source.text);
  if (printed) return source.error(0, printed);

  let start = source.lineStart(offset);
  for (let above = 0; above < LINES_SEARCHED_ABOVE && start > 0; above++) start = source.lineStart(start - 1);
  const end = source.text.indexOf('\n', offset);
  const nearby = source.text.slice(start, end < 0 ? undefined : end);
  const isJson = /[{[]/.test(source.text.charAt(documentStart));
  const mistake = MISTAKES.find(({ pattern, yamlOnly }) => !(yamlOnly && isJson) && pattern.test(nearby));
  if (mistake) return source.error(start + nearby.search(mistake.pattern), mistake.cause);

  const atEnd = source.text.slice(offset).trim() === '';
  return source.error(offset, `this is not valid YAML or JSON: ${reason}${atEnd ? `. ${CUT_OFF}` : ''}`);
}
