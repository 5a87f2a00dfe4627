/** What is known of the custom resources that have no adapter. */

/** Each installs workloads from a chart, a repository or a catalog that the input does not hold. */
const INSTALLERS = new Set([
  'Application.argoproj.io',
  'ApplicationSet.argoproj.io',
  'HelmRelease.helm.toolkit.fluxcd.io',
  'Kustomization.kustomize.toolkit.fluxcd.io',
  'ResourceSet.fluxcd.controlplane.io',
  'HelmChart.helm.cattle.io',
  'GitRepo.fleet.cattle.io',
  'Release.helm.crossplane.io',
  'Release.helm.m.crossplane.io',
  'Subscription.operators.coreos.com',
  'ClusterExtension.olm.operatorframework.io',
  'App.kappctrl.k14s.io',
  'PackageInstall.packaging.carvel.dev',
  'RootSync.configsync.gke.io',
  'RepoSync.configsync.gke.io',
]);

/**
 * API groups, with those under them, whose selectors, tolerations and resources are about something other than pods of
 * their own: Kubernetes' own, those that describe nodes, and Kueue's.
 */
const GROUPS_WITHOUT_PODS = [
  'admissionregistration.k8s.io',
  'apiextensions.k8s.io',
  'kubescheduler.config.k8s.io',
  'networking.k8s.io',
  'node.k8s.io',
  'resource.k8s.io',
  'scheduling.k8s.io',
  'storage.k8s.io',
  'karpenter.sh',
  'karpenter.k8s.aws',
  'karpenter.azure.com',
  'eks.amazonaws.com',
  'eksctl.io',
  'kind.x-k8s.io',
  'cluster.x-k8s.io',
  'container.cnrm.cloud.google.com',
  'containerservice.azure.com',
  'kueue.x-k8s.io',
];

/** Each holds part of a pod, which the adapter of another kind reads. */
const POD_FRAGMENTS = new Set(['ServingRuntime.serving.kserve.io', 'ClusterServingRuntime.serving.kserve.io']);

export function isInstaller(groupKind: string): boolean {
  return INSTALLERS.has(groupKind);
}

/** Whether it is a custom resource, whose group has a dot, of which nothing says that it makes no pods. */
export function mayMakePods(groupKind: string): boolean {
  return (
    groupKind.split('.').length > 2 &&
    !POD_FRAGMENTS.has(groupKind) &&
    !GROUPS_WITHOUT_PODS.some((group) => groupKind.endsWith(`.${group}`))
  );
}
