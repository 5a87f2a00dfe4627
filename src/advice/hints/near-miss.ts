import { Proposal } from '../proposal';

/** Something that is probably a typo or an oversight. */
export interface NearMiss {
  readonly hint: string;
  /** Set where it is plain what was meant. */
  readonly correction?: Proposal;
}
