/* eslint-disable @typescript-eslint/no-require-imports -- Only the command that runs is loaded, which keeps start-up short. */
import { Command } from './command';

interface Entry {
  /** Its line in the program's help. */
  readonly summary: string;
  load(): { readonly command: Command };
}

export const COMMANDS: Readonly<Record<string, Entry>> = {
  check: {
    summary: 'Say whether every workload lands, rolls out and survives',
    load: () => require('./commands/check'),
  },
  explain: {
    summary: 'Show why a workload can or cannot land on each pool, or who can land on a pool',
    load: () => require('./commands/explain'),
  },
  diff: {
    summary: 'Say what a change does to findings, workloads, nodes and cost',
    load: () => require('./commands/diff'),
  },
  size: {
    summary: 'Find the fewest nodes for each pool, and how many more replicas fit today',
    load: () => require('./commands/size'),
  },
  drift: { summary: 'Compare declared pools with the Nodes that exist', load: () => require('./commands/drift') },
  export: {
    summary: 'Write a cluster file from Nodes or provider configuration',
    load: () => require('./commands/export'),
  },
};
