import { counted, listed, shellWord } from '../../kube/wording';

/** A chart, a file or a document that only a tool can turn into Kubernetes objects. */
export interface Unrendered {
  readonly path: string;
  readonly tool: keyof typeof TOOLS;
  /** What to give the tool. */
  readonly input: string;
}

const ON_PATCHES = 'Check the object that results from a patch.';

const TOOLS = {
  helm: { noun: 'Helm chart', command: 'helm template' },
  kustomize: { noun: 'Kustomize source', command: 'kubectl kustomize' },
  patch: { noun: 'patch file', advice: ON_PATCHES },
  patchDocument: { noun: 'patch document', advice: ON_PATCHES },
  unknown: { noun: 'template', advice: 'Render what stands in {{ … }}, and check the output.' },
};

const MOST_COMMANDS = 10;

/** Lines that say what was skipped, and how to check it. */
export function describeUnrendered(unrendered: readonly Unrendered[]): string[] {
  return Object.entries(TOOLS).flatMap(([name, about]) => {
    const skipped = unrendered.filter(({ tool }) => tool === name);
    if (skipped.length === 0) return [];
    const what = `Skipped ${counted(skipped.length, about.noun)}: ${listed(skipped.map(({ path }) => path))}.`;
    if ('advice' in about) return [`${what} ${about.advice}`];
    const inputs = [...new Set(skipped.map(({ input }) => input))];
    const [shown, rest] = [inputs.slice(0, MOST_COMMANDS), inputs.slice(MOST_COMMANDS)];
    return [
      `${what} To check what is rendered:`,
      ...shown.map((input) => `  ${about.command} ${asPath(input)} | cdk8s-placement check - CLUSTER_FILE`),
      ...(rest.length > 0 ? [`  and the same for ${listed(rest)}`] : []),
    ];
  });
}

/** Without its dot, a folder may be taken for a flag, or for a chart in a repository. */
function asPath(folder: string): string {
  return shellWord(/^\.{0,2}([/\\]|$)|^[a-z]:/i.test(folder) ? folder : `./${folder}`);
}
