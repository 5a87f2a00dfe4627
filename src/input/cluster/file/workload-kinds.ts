import { parseField } from '../../../kube/objects';
import { descriptionProblem, groupsByKind, KindDescription } from '../../../workloads/kind-description';
import { Field, FieldProblem } from '../field';

export function readWorkloadKinds(list: Field): KindDescription[] {
  const kinds = list.items().map((item) => {
    const problem = descriptionProblem(item.only(['kind', 'templatePath', 'replicasPath', 'podSets']).value);
    if (problem) throw new FieldProblem([...item.path, ...parseField(problem.field)], problem.message);
    return item.value as KindDescription;
  });
  list.blame(() => groupsByKind(kinds));
  return kinds;
}
