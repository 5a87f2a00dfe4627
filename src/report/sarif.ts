import { isAbsolute, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { formatJson } from './json';
import { OWN_RULE_HELP, readRuleHelp } from './rule-help';
import { findingBody } from './text';
import { packageVersion } from './version';
import { describeSubject } from './words';
import { Finding, Severity } from '../api/finding';
import { PlacementReport } from '../api/report';
import { isRuleId, RULES } from '../api/rule-ids';
import { printable } from '../kube/printable';
import { defaultSeverityOf } from '../rules/judgement';

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' };

export interface SarifOptions {
  /** Files under this folder are named relative to it, as code scanning needs. */
  readonly root: string;
  /** Where findings about the input as a whole are put. GitHub refuses a log if one result has no file. */
  readonly defaultFile: string;
}

/** The findings as a SARIF 2.1.0 log. */
export function formatSarif(report: PlacementReport, options: SarifOptions): string {
  const ids = [...new Set([...Object.keys(RULES), ...report.findings.map(({ rule }) => rule)])];
  const manual = readRuleHelp();
  const rules = ids.map((id) => {
    const { description, ...help } = manual.get(id) ?? OWN_RULE_HELP;
    return {
      id,
      shortDescription: { text: isRuleId(id) ? RULES[id].summary : id },
      fullDescription: { text: description },
      help,
      defaultConfiguration: { level: LEVELS[defaultSeverityOf(id)] },
    };
  });
  return formatJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'cdk8s-placement', version: packageVersion(), rules } },
        // Acknowledged and baselined findings are left out: not every consumer honours SARIF's suppressions.
        results: report.findings.map((finding) => resultOf(finding, ids.indexOf(finding.rule), options)),
      },
    ],
  });
}

function resultOf(finding: Finding, ruleIndex: number, { root, defaultFile }: SarifOptions): object {
  const { rule, severity, fingerprint, workload, constructPath, file = defaultFile, line = 1 } = finding;
  const subject = workload ? `${printable(describeSubject({ constructPath }, workload))}: ` : '';
  const logicalLocations = [workload, constructPath]
    .filter(Boolean)
    .map((name) => ({ fullyQualifiedName: name, kind: 'resource' }));
  const location = {
    physicalLocation: { artifactLocation: { uri: uriOf(file, root) }, region: { startLine: line } },
    ...(logicalLocations.length > 0 && { logicalLocations }),
  };
  return {
    ruleId: rule,
    ruleIndex,
    level: LEVELS[severity],
    message: { text: literal(subject + findingBody(finding).join('\n')) },
    locations: [location],
    ...(fingerprint && { partialFingerprints: { 'cdk8s-placement/v1': fingerprint } }),
  };
}

/** In a SARIF message, `{0}` is a placeholder and `[text](target)` a link. */
function literal(text: string): string {
  return text.replace(/[{}]/g, '$&$&').replaceAll('](', '] (');
}

function uriOf(file: string, root: string): string {
  const path = relative(root, resolve(root, file));
  const segments = path.split(sep);
  return segments[0] === '..' || isAbsolute(path)
    ? pathToFileURL(resolve(root, file)).href
    : segments.map(encodeURIComponent).join('/');
}
