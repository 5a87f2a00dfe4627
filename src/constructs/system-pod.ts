import { checkList, Place, readAsInFile } from './props';
import { SystemPodDescription } from '../catalog';
import { Field } from '../input/cluster/field';
import { readSystemPods } from '../input/cluster/file/system-pods';

/** Pods that take room in a cluster and are not in the app, such as a log agent on every node. */
export interface SystemPod {
  /** The name of their workload. It replaces the platform's pods of that name, and an app that has it replaces it. */
  readonly name: string;

  /**
   * Their namespace.
   * @default "kube-system"
   */
  readonly namespace?: string;

  /**
   * How many there are. They are dealt to the largest standing nodes that have no taint but `CriticalAddonsOnly`.
   * @default - one on every node, whatever its taints
   */
  readonly replicas?: number;

  /**
   * What each requests, such as `{ cpu: '100m', memory: '128Mi' }`.
   * @default - only a pod slot
   */
  readonly requests?: Record<string, string>;

  /**
   * The labels of the nodes that they run on.
   * @default - any node
   */
  readonly nodeSelector?: Record<string, string>;
}

/** They are checked by the cluster file's reader, so that both refuse the same. */
export function checkSystemPods(place: Place, given: readonly SystemPod[] | undefined): SystemPodDescription[] {
  return readAsInFile(place, () => readSystemPods(new Field(checkList(place, 'systemPods', given), ['systemPods'])));
}
