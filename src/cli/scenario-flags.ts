/** The flags that stand for a `Scenario`. */
import { Flags, FlagSpecs, unknownName } from './flags';
import { NodeChange, NodeCondition, Scenario } from '../api/options';
import { InputError } from '../kube/errors';
import { own } from '../kube/labels';

const CONDITIONS: string[] = Object.values(NodeCondition);

export const SCENARIO_FLAGS: FlagSpecs = {
  'lose-zone': { value: 'ZONE', help: 'Report the state after this zone fails' },
  'lose-node': { value: 'NODE', repeatable: true, help: 'Report the state after this node fails' },
  'lose-spot': { help: 'Report the state after all spot capacity is taken back' },
  drain: { value: 'NODE', repeatable: true, help: 'Report the state after this node is cordoned and drained' },
  'replace-pool': {
    value: 'NAME',
    help: 'Play a node upgrade: each node of this pool in turn is drained and replaced',
  },
  surge: { value: 'NODES', help: 'How many new nodes --replace-pool adds before the old ones go. Default: 1' },
  change: {
    value: 'WHERE,WHAT',
    repeatable: true,
    help: [
      'Report the state after a change to nodes. WHERE is any of node=NAME, pool=NAME and zone=NAME; with none,',
      'every node. WHAT is any of cordon, remove, add-taint=KEY=VALUE:EFFECT, remove-taint=KEY[:EFFECT] and',
      `condition=${CONDITIONS.join('|')}`,
    ].join('\n'),
  },
};

const TARGETS: Record<string, keyof NodeChange> = { node: 'node', pool: 'pool', zone: 'zone' };
const SWITCHES: Record<string, keyof NodeChange> = { cordon: 'cordon', remove: 'remove' };
const ACTIONS: Record<string, keyof NodeChange> = {
  ...SWITCHES,
  'add-taint': 'addTaint',
  'remove-taint': 'removeTaint',
  condition: 'condition',
};
const FIELDS = { ...TARGETS, ...ACTIONS };

export function scenarioFrom(flags: Flags): Scenario | undefined {
  if (!Object.keys(SCENARIO_FLAGS).some((name) => flags.has(name))) return undefined;
  return {
    loseZone: flags.value('lose-zone'),
    loseNodes: flags.values('lose-node'),
    loseSpot: flags.has('lose-spot'),
    drainNodes: flags.values('drain'),
    replacePool: flags.value('replace-pool'),
    surge: surgeFrom(flags),
    changes: flags.values('change')?.map(parseChange),
  };
}

function surgeFrom(flags: Flags): number | undefined {
  const text = flags.value('surge');
  if (text === undefined) return undefined;
  if (!flags.has('replace-pool')) throw new InputError('--surge goes with --replace-pool NAME.');
  if (!/^\d{1,9}$/.test(text)) throw new InputError(`--surge takes a whole number of nodes, 0 or more, not "${text}".`);
  return Number(text);
}

function parseChange(text: string): NodeChange {
  const refuse = (problem: string): InputError => new InputError(`--change ${text}: ${problem}.`);
  const change = new Map<keyof NodeChange, string | true>();
  for (const part of text.split(',')) {
    const [key, ...rest] = part.trim().split('=');
    const value = rest.join('=');
    const field = own(FIELDS, key);
    if (!field) throw unknownName('part of --change', key, Object.keys(FIELDS));
    if (change.has(field)) throw refuse(`${key} is given twice. Use one --change for each`);
    if (key in SWITCHES && rest.length > 0) throw refuse(`${key} takes no value`);
    if (!(key in SWITCHES) && value === '') throw refuse(`${key} needs a value`);
    if (field === 'condition' && !CONDITIONS.includes(value)) throw unknownName('condition', value, CONDITIONS);
    change.set(field, value || true);
  }
  if (!Object.values(ACTIONS).some((field) => change.has(field))) {
    throw refuse(`it changes nothing. Add one of: ${Object.keys(ACTIONS).join(', ')}`);
  }
  return Object.fromEntries(change);
}
