import { readAks } from './aks';
import { readEks } from './eks';
import { readGke } from './gke';
import { Resources } from './resources';
import { Declaration } from '../declaration';
import { Field } from '../field';

const CLUSTER_TYPES = ['aws_eks_cluster', 'google_container_cluster', 'azurerm_kubernetes_cluster'];

/** One declaration for each cloud that it has a cluster or a pool in. */
export function readTerraform(object: Field, index: number): Declaration[] {
  const resources = new Resources(object.at('resources'));
  const clusters = CLUSTER_TYPES.flatMap((type) => resources.managed(type));
  if (clusters.length > 1) {
    object.refuse(
      `it has ${clusters.length} clusters (${clusters.map(({ address }) => address).join(', ')}), and a check is of one. Keep the resources of one of them, for example with terraform plan -target`,
    );
  }
  const formerPools = object.at('formerPools').strings();
  return [readEks(resources, index), readGke(resources, formerPools, index), readAks(resources, index)].flatMap(
    (declaration) => declaration ?? [],
  );
}
