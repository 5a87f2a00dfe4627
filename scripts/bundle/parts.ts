/** What every check needs. It holds all the modules that no other part claims. */
export const CORE = 'core';

/**
 * The files of `lib/bundle`, by the paths under `src` that they hold. The first match wins. A part is loaded when one of
 * its exports is first used, so a run compiles only the code that its input calls for.
 */
const PARTS: Readonly<Record<string, RegExp>> = {
  cli: /^cli\//,
  matchers: /^integrations\/jest\//,
  // It alone needs cdk8s-plus-28.
  'gpu-workload': /^constructs\/gpu-workload/,
  constructs: /^constructs\//,
  provisioners: /^provisioners\//,
  advice: /^advice\/(?!evidence)/,
  cel: /^cel\//,
  html: /^(engine\/survey|report\/html)\//,
  planning: /^(engine\/(diff|drift|explain|size)|integrations\/plugin|report\/(diff|drift|explain|size))/,
  proofs: /^proof\/(packing|relaxation|ceiling|counting|search)/,
  yaml: /^input\/(files\/(yaml|field-lines)|cluster\/file\/write)/,
  files: /^input\/(files\/(?!limits)|cluster-in-files)/,
  providers: /^input\/cluster\/(eks\/(?!fargate)|eksctl\/|gke\/compute-class|terraform\/(?!format))/,
  operators: /^workloads\/(operator-|kinds\/(?!(daemon-set|deployment|job|pod|replica-set|stateful-set)\.ts))/,
  'aws-machines': /^catalog\/tables\/aws/,
  'azure-machines': /^catalog\/tables\/azure/,
  'gcp-machines': /^catalog\/tables\/gcp/,
};

/** The packages that are built into a part, and are not shipped beside it. */
export const INCLUDED_PACKAGES: Readonly<Record<string, string>> = { cel: '@marcbachmann/cel-js' };

export function partOf(module: string): string {
  return Object.keys(PARTS).find((part) => PARTS[part].test(module)) ?? CORE;
}
