import { checkProperties } from './plugin-properties';
import { Finding, Severity } from '../api/finding';
import { WorkloadKind } from '../api/options';
import { CheckMode } from '../constructs/cluster-props';
import { readBaseline } from '../input/baseline-file';
import { FileObjects, readObjects } from '../input/files';
import { tally } from '../kube/collections';
import { InputError } from '../kube/errors';
import { own } from '../kube/labels';
import { valueAt } from '../kube/objects';
import { printable } from '../kube/printable';
import { verdict } from '../report/facts';
import { reportOnFiles } from '../report/from-files';
import { findingBody, formatStale } from '../report/text';
import { fileAndLine } from '../report/words';

/** The `properties` of the plugin's entry in `cdk8s.yaml`. */
export interface PlacementValidationProps {
  /**
   * Files or folders that describe the cluster: a cluster file, a `kubectl get -o yaml` dump, Karpenter NodePools or an
   * eksctl ClusterConfig.
   * @default - the app's own manifests describe it
   */
  readonly files?: string[];

  /**
   * Whether errors fail the synth.
   * @default CheckMode.FAIL
   */
  readonly mode?: CheckMode;

  /**
   * The app is only part of what runs there, so absent affinity targets, claims, classes and Namespaces are assumed to
   * exist.
   * @default true
   */
  readonly partial?: boolean;

  /**
   * The Kubernetes version, `1.28` or later.
   * @default - that in `files`, else the newest modelled
   */
  readonly kubernetesVersion?: string;

  /**
   * Feature gates that are not at their defaults, such as `{ GenericWorkload: true }`.
   * @default - those in `files`
   */
  readonly featureGates?: Record<string, boolean>;

  /**
   * Admission plugins that are on beyond the defaults, such as `ExtendedResourceToleration`.
   * @default - those in `files`
   */
  readonly admissionPlugins?: string[];

  /**
   * Count the pods that EKS, GKE or AKS runs itself, such as kube-proxy and DNS, on the nodes that pools make.
   * @default - as a cluster file in `files` says, else true
   */
  readonly platformPods?: boolean;

  /**
   * The namespace that objects which name none are applied to.
   * @default "default"
   */
  readonly defaultNamespace?: string;

  /**
   * Other severities, by rule id. An object's own annotation wins.
   * @default - each rule's own
   */
  readonly severities?: Record<string, Severity>;

  /**
   * The path of a baseline file, whose findings fail nothing. The CLI's `check --update-baseline` writes it.
   * @default - every error counts
   */
  readonly baseline?: string;

  /**
   * Custom resources to check as workloads.
   * @default - the known kinds, those in `files`, and objects annotated with the paths of their pods
   */
  readonly workloadKinds?: WorkloadKind[];
}

/** cdk8s-plus keeps an object in a child of the construct that its author knows it by. A chart is no such construct. */
const DEFAULT_CHILD = /(?<=\/.+)(\/(Resource|Default))+$/;

/** What this plugin uses of cdk8s-cli's `ValidationContext`. */
interface Context {
  readonly manifests: readonly string[];
  /** Construct paths by object name, whatever the object's kind or namespace. */
  readonly metadata?: Record<string, { readonly path: string }>;
  readonly report: {
    addViolation(violation: object): void;
    submit(status: 'success' | 'failure', metadata?: Record<string, string>): void;
  };
}

/**
 * A validation plugin for `cdk8s synth`. Named under `validations` in `cdk8s.yaml`, it checks an app with no change to
 * its code.
 */
export class PlacementValidation {
  public constructor(private readonly props: PlacementValidationProps = {}) {}

  /**
   * Checks the manifests and submits the findings. cdk8s-cli calls this.
   * @param context cdk8s-cli's `ValidationContext`
   */
  public validate(context: any): void {
    const { report: submission } = context as Context;
    try {
      checkProperties(this.props);
      if (this.props.mode === CheckMode.OFF) submission.submit('success', { Result: 'Not checked: mode is off.' });
      else this.check(context);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // Thrown, it would be buried under cdk8s-cli's usage text and a stack trace.
      const fix = "Correct the input, or the plugin's properties in cdk8s.yaml";
      submission.addViolation({
        ruleName: 'unreadable input',
        recommendation: error.message,
        fix,
        violatingResources: [],
      });
      submission.submit('failure');
    }
  }

  private check({ manifests, metadata, report: submission }: Context): void {
    const {
      files: clusterFiles = [],
      mode = CheckMode.FAIL,
      partial = true,
      baseline: baselinePath,
      ...options
    } = this.props;
    const baseline = baselinePath === undefined ? undefined : readBaseline(baselinePath);
    const files = readObjects([...clusterFiles, ...manifests]);
    const names = namesOfOneObject(files, manifests);
    const origins = files.origins.map((origin, index) => {
      const name = names[index];
      const path = name === undefined ? undefined : own(metadata, name)?.path;
      return { ...origin, constructPath: path?.replace(DEFAULT_CHILD, '') };
    });
    const report = reportOnFiles(files, { ...options, partial, origins, baseline });

    const nameByPath = new Map(
      origins.map(({ constructPath }, index) => [constructPath, constructPath && names[index]]),
    );
    for (const finding of report.findings) {
      submission.addViolation(violationOf(finding, nameByPath.get(finding.constructPath)));
    }
    const stale = formatStale(report);
    submission.submit(report.ok || mode === CheckMode.WARN ? 'success' : 'failure', {
      Result: verdict(report),
      ...(stale && { Baseline: stale }),
    });
  }
}

/**
 * For each object, its name if it is in the manifests and no other there shares it. Only then is the construct metadata
 * sure to be its own.
 */
function namesOfOneObject({ objects, origins }: FileObjects, manifests: readonly string[]): (string | undefined)[] {
  const synthesized = new Set(manifests);
  const names = objects.map((object, index) =>
    synthesized.has(origins[index].file) ? String(valueAt(object, ['metadata', 'name'])) : undefined,
  );
  const uses = new Map<string | undefined, number>();
  for (const name of names) tally(uses, name, 1);
  return names.map((name) => (uses.get(name) === 1 ? name : undefined));
}

/**
 * cdk8s-cli looks a construct up by `resourceName`. Given the workload's id it finds none, which is better than a wrong
 * one.
 */
function violationOf(finding: Finding, safeName: string | undefined): object {
  const { severity, rule, workload, file, fix } = finding;
  const locations = [fileAndLine(finding) ?? 'the cluster as a whole'].map(printable);
  return {
    ruleName: `${severity} ${rule}`,
    recommendation: findingBody({ ...finding, fix: undefined }).join('\n    '),
    fix: fix ? printable(`${fix.description} (checked: ${fix.outcome})`) : 'N/A',
    violatingResources: [
      { resourceName: printable(safeName ?? workload ?? 'N/A'), manifestPath: printable(file ?? 'N/A'), locations },
    ],
  };
}
