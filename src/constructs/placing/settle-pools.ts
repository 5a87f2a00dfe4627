import { contradiction } from './contradiction';
import { distinct, groupsOf, keyOf } from './json';
import { having, StatedWish, Wish, With } from './wish';
import { RuleId } from '../../api/rule-ids';
import { INTENDED_PREFIX } from '../../kube/annotations';
import { ARCH_LABEL, OS_LABEL, own } from '../../kube/labels';
import { tolerationFor } from '../../kube/taints';
import { NodeSelectorTerm, Requirement } from '../../kube/types';
import { factsOf, INodePool } from '../pools/pool';

/** The acknowledgement that an intent writes when it asks for just what a rule warns of. */
export function intended(rule: RuleId, reason: string): Wish {
  return { concern: `intended ${rule} ${reason}`, annotation: { key: INTENDED_PREFIX + rule, value: reason } };
}

/** Weighs the wishes about pools against each other, and adds the selection and tolerations that they come to. */
export function settlePools(wishes: readonly StatedWish[]): StatedWish[] {
  const required = having('pools', wishes).filter(isHard);
  const preferred = having('pools', wishes).filter((wish) => !isHard(wish));
  const everywhere = having('everyPool', wishes);
  if (required.length > 0 && everywhere.length > 0) {
    contradiction([...required, ...everywhere], 'one asks for every node, and one for some pools');
  }

  const isOverruled = (avoid: With<'avoidedPool'>): boolean =>
    [...required, ...preferred].some(
      ({ pools, nearness }) => nearness > avoid.nearness && includes(pools, avoid.avoidedPool),
    );
  const avoided = having('avoidedPool', wishes).filter((avoid) => !isOverruled(avoid));
  const barred = avoided.filter(isHard);
  const isOpen = (pool: INodePool): boolean =>
    required.every(({ pools }) => includes(pools, pool)) && !barred.some((bar) => isSame(bar.avoidedPool, pool));
  const obstaclesTo = (pools: readonly INodePool[]): StatedWish[] => [
    ...required,
    ...barred.filter((bar) => includes(pools, bar.avoidedPool)),
  ];

  const settled = [...wishes];
  if (required.length > 0) {
    const named = required.flatMap(({ pools }) => pools);
    const open = named.filter(isOpen);
    if (open.length === 0) {
      contradiction(obstaclesTo(named), `together they leave none of the pools ${poolNames(named)}`);
    }
    const [selector, ...others] = distinct(open.map((pool) => pool.selector));
    const selection = others.length === 0 ? { nodeSelector: selector } : { nodes: termsForAny(open) };
    settled.push(...required.flatMap((wish) => [derive(wish, selection), ...accessTo(wish, open)]));
  }
  for (const wish of preferred) {
    const open = wish.pools.filter(isOpen);
    const obstacles = obstaclesTo(wish.pools);
    if (open.length > 0) {
      settled.push(derive(wish, { nodes: termsForAny(open), weight: wish.weight }), ...accessTo(wish, open));
    } else if (obstacles.every(({ nearness }) => nearness <= wish.nearness)) {
      contradiction([wish, ...obstacles], `${poolNames(wish.pools)} is preferred, but not allowed`);
    }
  }
  for (const wish of everywhere) settled.push(...accessTo(wish, wish.everyPool.filter(isOpen)));
  for (const wish of avoided) {
    const rivals = preferred.filter(
      ({ pools, nearness }) => !isHard(wish) && nearness === wish.nearness && includes(pools, wish.avoidedPool),
    );
    if (rivals.length > 0) contradiction([wish, ...rivals], `${wish.avoidedPool.name} is both preferred and avoided`);
    // Selecting other pools already keeps it off this one.
    if (!isHard(wish) || required.length === 0) {
      settled.push(derive(wish, { nodes: termsAvoiding(wish.avoidedPool), weight: wish.weight }));
    }
  }
  return settled;
}

function isHard({ weight }: Wish): boolean {
  return weight === undefined;
}

/**
 * Pools are told apart by their selectors, since one pool may be known from a declaration, a file and attributes at
 * once.
 */
function isSame(left: INodePool, right: INodePool): boolean {
  return keyOf(left.selector) === keyOf(right.selector);
}

function includes(pools: readonly INodePool[], pool: INodePool): boolean {
  return pools.some((other) => isSame(other, pool));
}

function poolNames(pools: readonly INodePool[]): string {
  return distinct(pools.map(({ name }) => name)).join(', ');
}

function derive({ concern, by, nearness }: StatedWish, fields: Partial<Wish>): StatedWish {
  return { ...fields, concern, by, nearness };
}

/** What lets a workload onto these pools without a warning. */
function accessTo(wish: StatedWish, pools: readonly INodePool[]): StatedWish[] {
  const tolerations = distinct(pools.flatMap(({ taints }) => taints).map(tolerationFor)).map((toleration) =>
    derive(wish, { toleration }),
  );
  return choosesPlatforms(wish, pools)
    ? [...tolerations, derive(wish, intended('mixed-platform', 'It is sent to pools of more than one platform'))]
    : tolerations;
}

/**
 * Whether the intent asks for more than one platform: for every node, or for pools that have none in common. A pool that
 * is mixed in itself may have become so after the intent was written.
 */
function choosesPlatforms({ everyPool }: Wish, pools: readonly INodePool[]): boolean {
  const descriptions = pools.flatMap((pool) => factsOf(pool)?.description ?? []);
  const mixed = [ARCH_LABEL, OS_LABEL]
    .map((key) =>
      descriptions
        .map(({ labels, machines }) => machines.flatMap((machine) => own({ ...labels, ...machine.labels }, key) ?? []))
        .filter((values) => values.length > 0),
    )
    .filter((byPool) => new Set(byPool.flat()).size > 1);
  const hasUnlikePools = (byPool: readonly string[][]): boolean =>
    byPool.some((one) => byPool.some((other) => !one.some((value) => other.includes(value))));
  return mixed.length > 0 && (everyPool !== undefined || mixed.every(hasUnlikePools));
}

/** Pools that one label tells apart share a term. Any other gets its own. */
export function termsForAny(pools: readonly INodePool[]): NodeSelectorTerm[] {
  const selectors = distinct(pools.map(({ selector }) => selector)).map((selector) => Object.entries(selector));
  return groupsOf(selectors, (labels) => (labels.length === 1 ? labels[0][0] : labels)).map((group) => ({
    matchExpressions: group[0].map(([key], index): Requirement => ({
      key,
      operator: 'In',
      values: group.map((labels) => labels[index][1]),
    })),
  }));
}

/** A node is outside a pool if it lacks any one of the selector's labels. */
function termsAvoiding({ selector }: INodePool): NodeSelectorTerm[] {
  return Object.entries(selector).map(([key, value]) => ({
    matchExpressions: [{ key, operator: 'NotIn', values: [value] }],
  }));
}
