/** Dynamic resource allocation: a pod lists its claims, and its containers name them. */

import { DNS_LABEL, subdomainProblem, textWith, uniqueBy } from './common';
import { SINCE } from '../../releases';
import { Container, PodResourceClaim, PodSpec, ResourceRequirements } from '../../types';
import { gated, listOf, OPAQUE, required, STRING, struct, versioned } from '../shape';
import { Site } from '../site';
import { quote } from '../wording';

const SOURCE_NAME = versioned(textWith(subdomainProblem), { added: SINCE.inlinesClaimSource });

const POD_CLAIM = struct<PodResourceClaim>(
  {
    name: required(DNS_LABEL),
    source: versioned(OPAQUE, { removed: SINCE.inlinesClaimSource }),
    resourceClaimName: SOURCE_NAME,
    resourceClaimTemplateName: SOURCE_NAME,
  },
  ({ resourceClaimName, resourceClaimTemplateName }, at) => {
    if ((resourceClaimName === undefined) === (resourceClaimTemplateName === undefined)) {
      at.refuse('', 'needs exactly one of resourceClaimName and resourceClaimTemplateName');
    }
  },
);

export const POD_CLAIMS = gated('DynamicResourceAllocation', listOf(POD_CLAIM, uniqueBy('name')));

interface ClaimUse {
  readonly name?: string;
  readonly request?: string;
}

const CLAIM_USE = struct({
  name: required(STRING),
  request: versioned(DNS_LABEL, { added: SINCE.selectsClaimRequest }),
});

export const CLAIM_USES = gated(
  'DynamicResourceAllocation',
  listOf<ClaimUse>(CLAIM_USE, (uses, at) =>
    uses.forEach(({ name, request }, index) => {
      const overlaps = (other: ClaimUse): boolean =>
        other.name === name && (!request || !other.request || other.request === request);
      if (name && uses.findIndex(overlaps) < index) at.refuse(`[${index}]`, `the claim ${quote(name)} is used twice`);
    }),
  ),
);

export function checkClaimsAreListed(
  { resources }: Container,
  list: string,
  index: number,
  at: Site,
  { resourceClaims }: PodSpec,
): void {
  (resources as (ResourceRequirements & { claims?: readonly ClaimUse[] }) | undefined)?.claims?.forEach(
    ({ name }, claimIndex) => {
      if (name && !resourceClaims?.some((claim) => claim.name === name)) {
        at.refuse(
          `${list}[${index}].resources.claims[${claimIndex}].name`,
          `the pod's resourceClaims have none named ${quote(name)}`,
        );
      }
    },
  );
}
