import { Construct } from 'constructs';
import { keyOf } from './placing/json';
import { kindsOn } from './placing/registered-kinds';
import { checkText, refuse } from './props';
import { objectsUnder } from './rendering/render-pass';
import { Synthesis } from './rendering/synthesis';
import { WorkloadKind } from '../api/options';
import { POD_SETS_ANNOTATION, REPLICAS_PATH_ANNOTATION, TEMPLATE_PATH_ANNOTATION } from '../kube/annotations';
import { descriptionProblem, pathProblem } from '../workloads/kind-description';

/**
 * Says where a custom resource keeps its pods, so that intents and checks reach it: the annotations
 * `cdk8s-placement/template-path`, `replicas-path` and `pod-sets` on every object of that kind in its scope. The kinds
 * that the library knows need none.
 */
export class CustomWorkloadKind extends Construct {
  /** @param scope the app, a chart or one object */
  public constructor(scope: Construct, id: string, props: WorkloadKind) {
    super(scope, id);
    const kind = checkText(this, 'kind', props.kind, (text) =>
      /^[A-Z]\w*\.[-a-z0-9.]+$/.test(text)
        ? undefined
        : 'must be a kind with its API group, such as CloneSet.apps.kruise.io',
    );
    const annotations = {
      ...(props.templatePath !== undefined && {
        [TEMPLATE_PATH_ANNOTATION]: checkText(this, 'templatePath', props.templatePath, pathProblem),
      }),
      ...(props.replicasPath !== undefined && {
        [REPLICAS_PATH_ANNOTATION]: checkText(this, 'replicasPath', props.replicasPath, pathProblem),
      }),
      ...(props.podSets?.length && { [POD_SETS_ANNOTATION]: keyOf(props.podSets) }),
    };
    const problem = descriptionProblem(props);
    if (problem) refuse(this, `${problem.field}: ${problem.message}`);
    const earlier = kindsOn(scope).get(kind);
    if (earlier && keyOf(earlier.annotations) !== keyOf(annotations)) {
      refuse(this, `${earlier.by} already gives ${kind} other paths. Give it all its groups at once, in podSets`);
    }
    kindsOn(scope).set(kind, { by: this, annotations });
    Synthesis.of(this).adopt(objectsUnder(scope));
  }
}
