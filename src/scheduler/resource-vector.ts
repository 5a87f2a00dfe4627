import { memo } from '../kube/collections';
import { Amounts } from '../kube/resources';

export const CPU = 0;
export const MEMORY = 1;
export const PODS = 2;

/** Amounts by resource number. A missing entry is zero. */
export type ResourceVector = number[];

/** One resource that a pod needs some of. */
export interface Demand {
  readonly name: string;
  readonly resource: number;
  readonly amount: number;
}

/** Numbers the resources, so that the test for room is a few array reads. */
export class ResourceNames {
  public readonly names = ['cpu', 'memory', 'pods'];
  private readonly numbers = new Map(this.names.map((name, number) => [name, number]));

  public numberOf(name: string): number {
    return memo(this.numbers, name, () => this.names.push(name) - 1);
  }

  public vectorOf(amounts: Amounts): ResourceVector {
    const vector = this.names.map(() => 0);
    amounts.forEach((amount, name) => {
      vector[this.numberOf(name)] = amount;
    });
    return vector;
  }

  /** Every pod takes one pod slot. A request of zero is no demand: it fits even an overfilled node. */
  public demandsOf(requests: Amounts): Demand[] {
    const demands = [{ name: 'pods', resource: PODS, amount: 1 }];
    requests.forEach((amount, name) => {
      if (amount > 0) demands.push({ name, resource: this.numberOf(name), amount });
    });
    return demands;
  }
}

export function amountIn(demands: readonly Demand[], resource: number): number {
  return demands.find((demand) => demand.resource === resource)?.amount ?? 0;
}

/** Equal for pods of one size. */
export function sizeKeyOf(demands: readonly Demand[]): string {
  return demands.map(({ resource, amount }) => `${resource}=${amount}`).join();
}

export function hasRoom(room: Readonly<ResourceVector>, demands: readonly Demand[]): boolean {
  for (let at = 0; at < demands.length; at++) {
    if (demands[at].amount > (room[demands[at].resource] ?? 0)) return false;
  }
  return true;
}

/** How many such pods the room holds. */
export function timesFitting(room: Readonly<ResourceVector>, demands: readonly Demand[]): number {
  let times = Infinity;
  for (const { resource, amount } of demands) times = Math.min(times, Math.floor((room[resource] ?? 0) / amount));
  return Math.max(0, times);
}

export function addDemands(vector: ResourceVector, demands: readonly Demand[], times: number): ResourceVector {
  for (let at = 0; at < demands.length; at++) {
    const { resource, amount } = demands[at];
    vector[resource] = (vector[resource] ?? 0) + times * amount;
  }
  return vector;
}

/** Both together, with one entry for each resource if the first has only one. */
export function plus(demands: readonly Demand[], more: readonly Demand[]): Demand[] {
  const total = demands.slice();
  for (let next = 0; next < more.length; next++) {
    const { name, resource, amount } = more[next];
    let at = 0;
    while (at < total.length && total[at].resource !== resource) at++;
    total[at] = { name, resource, amount: amount + (total[at]?.amount ?? 0) };
  }
  return total;
}

/** The same demands, with one entry for each resource. */
export function summed(demands: readonly Demand[]): Demand[] {
  return plus([], demands);
}
