import { podName, Workload } from './workload';
import { ClaimSpec, PodSpec } from '../kube/types';
import { claimTemplateField, podField } from '../workloads/field-map';

/** A pod's use of a PersistentVolumeClaim. */
export interface ClaimUse {
  /** The name of the pod's volume. */
  readonly volume: string;
  readonly claimName: string;
  /** What the claim is made from if it does not exist: a StatefulSet's claim template, or an ephemeral volume's. */
  readonly template?: ClaimSpec;
  /** It comes and goes with the pod. */
  readonly ephemeral?: boolean;
}

/** The claims of a workload's pod. A claim template takes the place of a volume with its name. */
export function claimsOf(workload: Workload, ordinal: number): ClaimUse[] {
  if (!workload.part.claimTemplates && !workload.spec.volumes) return [];
  const templates = (workload.part.claimTemplates ?? []).map(({ metadata, spec = {} }) => ({
    volume: metadata?.name ?? '',
    claimName:
      workload.part.claimName?.(metadata?.name ?? '', ordinal) ?? `${metadata?.name}-${podName(workload, ordinal)}`,
    template: spec,
  }));
  const others = claimsInSpec(workload.spec, podName(workload, ordinal));
  return [...templates, ...others.filter(({ volume }) => !templates.some((template) => template.volume === volume))];
}

export function claimsInSpec({ volumes = [] }: PodSpec, pod: string): ClaimUse[] {
  return volumes.flatMap(({ name: volume = '', persistentVolumeClaim, ephemeral }): ClaimUse[] => {
    if (persistentVolumeClaim) return [{ volume, claimName: persistentVolumeClaim.claimName ?? '' }];
    return ephemeral
      ? [
          {
            volume,
            claimName: `${pod}-${volume}`,
            template: ephemeral.volumeClaimTemplate?.spec ?? {},
            ephemeral: true,
          },
        ]
      : [];
  });
}

/** Where the user writes the claim template or the volume of this name. Undefined for a volume that is injected. */
export function claimField(workload: Workload, volume: string): string | undefined {
  const template = workload.part.claimTemplates?.findIndex(({ metadata }) => metadata?.name === volume) ?? -1;
  if (template >= 0) return claimTemplateField(workload, template);
  const at = workload.written.volumes?.findIndex(({ name }) => name === volume) ?? -1;
  return at >= 0 ? podField(workload, `volumes[${at}]`) : undefined;
}
