import { Trial } from './trial';
import { Analysis } from '../../analysis/analysis';
import { FieldChange } from '../../api/finding';
import { sum } from '../../kube/collections';
import { FEWEST_TRIALS, TRIAL_COST_OF_AN_ITEM, TRIAL_OVERHEAD } from '../../limits';
import { Checked } from '../problem';

/** Runs each trial once, however many problems want it, for as long as the check's budget lasts. */
export class Trials {
  private readonly done = new Map<string, Trial | undefined>();
  private readonly cost: number;
  private left: number;

  constructor(public readonly checked: Checked) {
    this.cost = costOfRepeating(checked.analysis);
    this.left = checked.analysis.work.left;
  }

  /** How many more there can be, if none of them needs a search. */
  public get affordable(): number {
    return Math.max(FEWEST_TRIALS - this.done.size, Math.floor(this.left / this.cost));
  }

  public of(changes: readonly FieldChange[]): Trial | undefined {
    const key = JSON.stringify(changes);
    if (!this.done.has(key) && this.affordable > 0) {
      const trial = Trial.of(this.checked, changes);
      this.done.set(key, trial);
      this.left -= this.cost + (trial?.after.analysis.work.done ?? 0);
    }
    return this.done.get(key);
  }
}

function costOfRepeating({ model, simulation, outcomes }: Analysis): number {
  const items =
    model.inventory.entries.length +
    sum(model.cluster.pools, ({ machines }) => machines.length) +
    simulation.cluster.nodes.length +
    sum(outcomes, ({ wanted, goals = [] }) => wanted * (1 + goals.length));
  return TRIAL_OVERHEAD + TRIAL_COST_OF_AN_ITEM * items;
}
