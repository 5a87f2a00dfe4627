import { NearMiss } from './near-miss';
import { DeviceClaim } from '../../input/devices/claims';
import { alternativesOf, DEVICE_GROUP, ResourceClaim, ResourceClaimTemplate } from '../../kube/devices';
import { parseField } from '../../kube/objects';
import { listed } from '../../kube/wording';
import { dynamicResources } from '../../scheduler/filters/dynamic-resources';
import { meantBy } from '../known-labels';
import { isStoppedBy, WorkloadProblem } from '../problem';
import { editing, editingPod } from '../proposal';

const SOURCES = [
  ['resourceClaimName', 'ResourceClaim'],
  ['resourceClaimTemplateName', 'ResourceClaimTemplate'],
] as const;

/** The misspelt name of a claim or a class, and a selector that reads what some device lacks. */
export function deviceMisses(problem: WorkloadProblem): NearMiss[] {
  const claims = claimsThatStop(problem);
  if (claims.length === 0) return [];
  const mayFail = claims.some(({ requests }) => requests.flat().some(({ matches }) => matches.errors.size > 0));
  const hint =
    'A selector must not read an attribute that some device lacks. Test for it first with has(), or give a default with .?name.orValue().';
  return [
    ...claimNameMisses(problem),
    ...claims.filter(({ obstacle }) => obstacle).flatMap((claim) => classNameMisses(problem, claim)),
    ...(mayFail ? [{ hint }] : []),
  ];
}

export function claimsThatStop(problem: WorkloadProblem): readonly DeviceClaim[] {
  const claims = problem.pending?.set.template.devices?.needs.claims;
  return claims && isStoppedBy(problem, dynamicResources) ? claims : [];
}

function claimNameMisses(problem: WorkloadProblem): NearMiss[] {
  const { workload, analysis } = problem;
  return (workload.written.resourceClaims ?? []).flatMap((use, at) =>
    SOURCES.flatMap(([field, kind]): NearMiss[] => {
      const name = use[field];
      const all = analysis.model.inventory.all(`${kind}.${DEVICE_GROUP}`);
      const here = all.filter(({ namespace }) => namespace === workload.namespace).map((entry) => entry.name);
      if (name === undefined || here.includes(name)) return [];
      const elsewhere = all.filter((entry) => entry.name === name).map(({ namespace }) => namespace);
      if (elsewhere.length > 0) {
        return [
          { hint: `${kind} ${name} is in namespace ${listed(elsewhere)}, and a pod can use only those of its own.` },
        ];
      }
      const meant = meantBy(name, here);
      if (meant === undefined) return [];
      const [correction] = editingPod(problem, ['resourceClaims', at, field], meant);
      return [{ hint: `Its ${field} is ${name}. Did you mean ${meant}?`, correction }];
    }),
  );
}

function classNameMisses(problem: WorkloadProblem, { index, isShared, title }: DeviceClaim): NearMiss[] {
  const { inventory } = problem.analysis.model;
  const entry = inventory.at(index);
  const spec = isShared ? (entry?.object as ResourceClaim)?.spec : (entry?.object as ResourceClaimTemplate)?.spec?.spec;
  const classes = inventory.all(`DeviceClass.${DEVICE_GROUP}`).map(({ name }) => name);
  return (spec?.devices?.requests ?? []).flatMap((request, at) =>
    alternativesOf(request).flatMap(({ exact: { deviceClassName: name = '' }, path }) => {
      const meant = classes.includes(name) ? undefined : meantBy(name, classes);
      if (meant === undefined) return [];
      const field = `${isShared ? 'spec' : 'spec.spec'}.devices.requests[${at}]${path}.deviceClassName`;
      const correction = editing(problem, [{ path: parseField(field), value: meant }], undefined, index);
      return [{ hint: `${title} asks for the class ${name}. Did you mean ${meant}?`, correction }];
    }),
  );
}
